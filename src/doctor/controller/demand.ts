import type { Rollout } from '../../model/kinds/rollout.js';
import type { KubeObject } from '../../model/object.js';
import { known } from '../../model/read.js';
import { formatSpan, formatTime, timeOf } from '../../model/time.js';
import { holdOf } from '../../rollout/hold.js';
import { phaseOf, unobservedWriteOf } from '../../rollout/phase.js';
import type { Subject } from '../../rollout/subject.js';
import { latest } from '../stall/activity.js';

/** Something that a working controller would have done within a second or two. */
export interface Arrears {
  /** A sentence about this Rollout. */
  what: string;
  /** How long it has been due at least; undefined when the objects do not say. */
  age: number | undefined;
}

/** The last time at which some controller is known to have worked on this Rollout. */
export function lastStatusTimeOf({ status }: Rollout): number | undefined {
  return latest((status?.conditions ?? []).map(({ lastUpdateTime }) => timeOf(lastUpdateTime)));
}

function lastEditOf({ metadata }: KubeObject): string[] {
  return (metadata.managedFields ?? []).flatMap(({ manager, time }) =>
    time && manager !== 'rollouts-controller' ? [time] : [],
  );
}

export function arrearsOf(subject: Subject): Arrears | undefined {
  const { rollout, now } = subject;
  const { metadata, status } = rollout;
  const since = (what: string, time: number | undefined): Arrears => ({ what, age: time && now - time });
  if (metadata.deletionTimestamp) return undefined;
  if (status?.observedGeneration === undefined && !status?.conditions?.length && !status?.phase) {
    return since('the Rollout has no status: no controller has ever handled it', timeOf(metadata.creationTimestamp));
  }
  const write = unobservedWriteOf(subject);
  if (write) {
    const workload = rollout.spec?.workloadRef && known(subject.workload);
    const edited = latest([...lastEditOf(rollout), ...(workload ? lastEditOf(workload.object) : [])].map(timeOf));
    const behind = Number(status.observedGeneration) < (metadata.generation ?? 0);
    const generations = `the Rollout is at generation ${metadata.generation}, but its status is from generation ${status.observedGeneration}`;
    if (behind) return since(generations, edited);
    // A promotion only removes a field, which leaves no time in managedFields.
    return since(
      `the Rollout is ${write}`,
      status.controllerPause && !status.pauseConditions?.length ? undefined : edited,
    );
  }
  const hold = holdOf(rollout);
  if (status.promoteFull && hold && hold.type !== 'manual') {
    return since('the Rollout is still paused after a full promotion', latest(lastEditOf(rollout).map(timeOf)));
  }
  if (hold?.type !== 'timer' || hold.until === undefined || hold.until > now || status.abort) return undefined;
  return since(`its timed pause should have ended at ${formatTime(hold.until)}`, hold.until);
}

export function describeArrears({ what, age }: Arrears): string {
  return age === undefined ? what : `${what} (for ${formatSpan(age)})`;
}

export function isSettled(subject: Subject): boolean {
  return phaseOf(subject).phase === 'Healthy' && !arrearsOf(subject);
}

/** Whether it would be moving now, if the controller worked. One that waits for a person, or is aborted, would not. */
export function needsController(subject: Subject): boolean {
  if (arrearsOf(subject)) return true;
  const hold = holdOf(subject.rollout);
  if (subject.rollout.status?.abort) return false;
  return hold ? hold.type === 'timer' : !isSettled(subject);
}

/** A fault of the controller is an error if this Rollout is waiting on it, and otherwise bites at the next change. */
export function gravityFor(subject: Subject): { severity: 'error'; impact: 'stuck' } | { severity: 'warning' } {
  return needsController(subject) ? { severity: 'error', impact: 'stuck' } : { severity: 'warning' };
}
