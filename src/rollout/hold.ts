import type { Rollout } from '../model/kinds/rollout.js';
import { conditionOf } from '../model/object.js';
import { SECOND, timeOf } from '../model/time.js';
import { currentStepOf, pauseDurationOf } from './steps.js';

/** Why a Rollout is paused. Times are in milliseconds since the epoch. */
export type Hold =
  /** A pause step without a duration, or a blue-green preview: it needs `promote`. */
  | { type: 'gate'; since: number | undefined }
  /** It goes on by itself. */
  | { type: 'timer'; since: number | undefined; until: number | undefined }
  /** `spec.paused`: it needs `resume`. */
  | { type: 'manual'; since: number | undefined }
  /** An analysis or experiment could not decide: it needs `promote` or `abort`. */
  | { type: 'inconclusive'; since: number | undefined };

function timerLength(rollout: Rollout): number | undefined {
  const blueGreen = rollout.spec?.strategy?.blueGreen;
  if (blueGreen) {
    return blueGreen.autoPromotionEnabled === false ? undefined : (blueGreen.autoPromotionSeconds ?? 0) * SECOND;
  }
  const step = currentStepOf(rollout);
  return step && pauseDurationOf(step);
}

/** The pause that the controller itself is in, whatever `spec.paused` says. */
export function controllerHoldOf(rollout: Rollout): Hold | undefined {
  const conditions = rollout.status?.pauseConditions ?? [];
  const inconclusive = conditions.find(({ reason }) => reason?.startsWith('Inconclusive'));
  if (inconclusive) return { type: 'inconclusive', since: timeOf(inconclusive.startTime) };
  if (!conditions[0]) return undefined;
  const since = timeOf(conditions[0].startTime);
  const length = timerLength(rollout);
  if (length === undefined) return { type: 'gate', since };
  return { type: 'timer', since, until: since === undefined ? undefined : since + length };
}

/** A manual pause comes first, since nothing moves until it is lifted. */
export function holdOf(rollout: Rollout): Hold | undefined {
  if (!rollout.spec?.paused) return controllerHoldOf(rollout);
  const paused = conditionOf(rollout.status?.conditions, 'Paused');
  return { type: 'manual', since: paused?.status === 'True' ? timeOf(paused.lastTransitionTime) : undefined };
}
