import type { Check } from '../../check.js';

export const ROUTING_CHECKS: Check[] = [];
