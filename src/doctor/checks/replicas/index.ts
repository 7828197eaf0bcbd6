import type { Check } from '../../check.js';

export const REPLICAS_CHECKS: Check[] = [];
