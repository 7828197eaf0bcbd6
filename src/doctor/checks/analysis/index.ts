import type { Check } from '../../check.js';

export const ANALYSIS_CHECKS: Check[] = [];
