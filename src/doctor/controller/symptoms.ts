import type { Reported } from '../check.js';

/** The checks whose findings can follow from a controller that does not finish its work on a Rollout. */
export const SYMPTOMS_OF_NEGLECT = [
  'deadline-exceeded',
  'stalled',
  'backend-without-pods',
  'weight-held',
  'route-missing',
  'route-not-writable',
];

/** Whether an error has named why the Rollout does not move. A missed deadline or an abort names no cause. */
export function isStallExplained(findings: Reported[]): boolean {
  return findings.some(({ id, impact }) => impact !== undefined && impact !== 'aborted' && id !== 'deadline-exceeded');
}
