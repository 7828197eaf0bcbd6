import type { Check } from '../../check.js';

export const SPEC_CHECKS: Check[] = [];
