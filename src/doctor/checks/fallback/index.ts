import type { Check } from '../../check.js';
import { deadlineExceeded } from './deadline-exceeded.js';
import { rolloutAborted } from './rollout-aborted.js';
import { stalled } from './stalled.js';

export const FALLBACK_CHECKS: Check[] = [rolloutAborted, deadlineExceeded, stalled];
