import type { Check } from '../../check.js';

export const GATES_CHECKS: Check[] = [];
