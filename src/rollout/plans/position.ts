import { ROLLOUTS, type Rollout } from '../../model/kinds/rollout.js';
import { conditionOf, type KubeObject } from '../../model/object.js';
import { type Patch, patchOf } from '../../model/patch.js';
import { known } from '../../model/read.js';
import type { Snapshot } from '../../model/snapshot.js';
import { unobservedWriteOf } from '../phase.js';
import { isSameTemplate, revisionTemplateOf } from '../revision-template.js';
import { revisionOf } from '../revisions.js';
import { stepPositionOf, stepsOf } from '../steps.js';
import { Subject } from '../subject.js';
import { statusLagOf } from '../trusted-phase.js';
import { workloadOf } from '../workload.js';
import { NotYet, Refusal } from './plan.js';

export function statusPatch(rollout: Rollout, status: Record<string, unknown>): Patch {
  return patchOf(ROLLOUTS, rollout, { status }, 'status');
}

/** `revision 2, step 1/4`. */
export function positionOf(object: KubeObject): string {
  const step = stepPositionOf(object);
  return `revision ${revisionOf(object)}${step ? `, step ${step}` : ''}`;
}

/** Differs as soon as the template or the steps do, which is before the controller gives that a number. */
export function updateOf(rollout: Rollout, snapshot: Snapshot): unknown[] {
  const template = known(workloadOf(rollout, snapshot))?.template;
  return [revisionOf(rollout), rollout.status?.currentPodHash, template, stepsOf(rollout)];
}

/** Whether the status describes the present spec, and that of the referenced workload. */
export function isSpecObserved(rollout: Rollout, snapshot: Snapshot): boolean {
  const { metadata, spec, status } = rollout;
  const lags = (observed: string | number | undefined, generation = 0): boolean => Number(observed) < generation;
  if (!status || lags(status.observedGeneration, metadata.generation)) return false;
  const workload = spec?.workloadRef && known(workloadOf(rollout, snapshot));
  return !workload || !lags(status.workloadObservedGeneration, workload.object.metadata.generation);
}

export function invalidityOf({ status }: Rollout): string | undefined {
  const condition = conditionOf(status?.conditions, 'InvalidSpec');
  return condition && condition.status !== 'False' ? (condition.message ?? '') : undefined;
}

/**
 * Whether the pod template is a new one that the controller has not made a revision of, because it is behind or
 * rejects the spec. Undefined if that cannot be told.
 */
export function hasUnseenTemplate(rollout: Rollout, snapshot: Snapshot): boolean | undefined {
  const subject = new Subject(rollout, snapshot);
  const isCurrent = isSpecObserved(rollout, snapshot) && invalidityOf(rollout) === undefined;
  const replicaSet = known(subject.newReplicaSet);
  // After a change of both replicas and template, only this shows that the status is still the last revision's.
  const isRenumbered = replicaSet && revisionOf(replicaSet) < revisionOf(rollout);
  if (isCurrent && !isRenumbered && !hasPartialStatus(subject)) return false;
  const workload = known(subject.workload);
  if (workload && replicaSet) return !isSameTemplate(workload.template, revisionTemplateOf(replicaSet));
  return isCurrent ? false : undefined;
}

/** The status has the new generation, but the rest of it may still describe the revision before. */
function hasPartialStatus(subject: Subject): boolean {
  return statusLagOf(subject) !== unobservedWriteOf(subject);
}

export function behind({ metadata: { name } }: Rollout): NotYet {
  return new NotYet(`the controller has not caught up with the latest change to rollout '${name}'`, [
    ['Find out why', ['doctor', name]],
  ]);
}

export function refuseIfInvalid(rollout: Rollout, snapshot: Snapshot): void {
  const invalidity = invalidityOf(rollout);
  if (invalidity === undefined) return;
  if (!isSpecObserved(rollout, snapshot)) throw behind(rollout);
  const { name } = rollout.metadata;
  throw new Refusal(`rollout '${name}' cannot move while its spec is invalid: ${invalidity}`, [
    ['See how to mend it', ['doctor', name]],
  ]);
}

export function refuseIfSuperseded(planned: Rollout, now: Rollout): void {
  if (revisionOf(now) === revisionOf(planned) && now.status?.currentPodHash === planned.status?.currentPodHash) return;
  throw new Refusal(`revision ${revisionOf(now)} has taken over from revision ${revisionOf(planned)}`);
}

export interface Expectation {
  /** Act only at this revision. */
  ifRevision?: number;
  /** Act only at this `status.currentStepIndex`. */
  ifStep?: number;
}

export function refuseIfUnexpected(object: KubeObject, snapshot: Snapshot, { ifRevision, ifStep }: Expectation): void {
  const label = `${object.kind.toLowerCase()} '${object.metadata.name}'`;
  const rollout: Rollout | undefined = object.kind === ROLLOUTS.kind ? object : undefined;
  if (ifRevision !== undefined) {
    if (rollout && !isSpecObserved(rollout, snapshot) && hasUnseenTemplate(rollout, snapshot) !== false) {
      throw new NotYet(`${label} has a change that the controller has not seen, so its revision is not known yet`);
    }
    const revision = revisionOf(object);
    if (revision !== ifRevision) throw new Refusal(`${label} is at revision ${revision}, not ${ifRevision}`);
  }
  const step = rollout?.status?.currentStepIndex ?? 0;
  if (ifStep !== undefined && step !== ifStep) throw new Refusal(`${label} is at step ${step}, not ${ifStep}`);
}
