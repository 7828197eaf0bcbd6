import type { Check } from '../../check.js';

export const FALLBACK_CHECKS: Check[] = [];
