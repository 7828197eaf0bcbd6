import type { Check } from '../../check.js';

export const PODS_CHECKS: Check[] = [];
