import type { Check } from '../../check.js';

export const CONTROLLER_CHECKS: Check[] = [];

/** Evidence of last resort: these run after the checks that can name a cause from the objects. */
export const CONTROLLER_LOG_CHECKS: Check[] = [];
