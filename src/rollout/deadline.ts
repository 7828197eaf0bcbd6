import type { Rollout } from '../model/kinds/rollout.js';
import { type Condition, conditionOf } from '../model/object.js';
import { SECOND } from '../model/time.js';

/** How long a Rollout or an Experiment may go without progress, in milliseconds. */
export function progressDeadlineOf({ spec }: { spec?: { progressDeadlineSeconds?: number } }): number {
  return (spec?.progressDeadlineSeconds ?? 600) * SECOND;
}

export function progressConditionOf({ status }: Rollout): Condition | undefined {
  return conditionOf(status?.conditions, 'Progressing');
}

/** The controller has declared the progress deadline passed, and has seen no progress since. */
export function isTimedOut(rollout: Rollout): boolean {
  return progressConditionOf(rollout)?.reason === 'ProgressDeadlineExceeded';
}
