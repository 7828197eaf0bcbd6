import type { Rollout } from '../model/kinds/rollout.js';
import { conditionOf } from '../model/object.js';
import { known, knownAll } from '../model/read.js';
import { timeOf } from '../model/time.js';
import { type Phase, phaseOf, unobservedWriteOf } from './phase.js';
import { isReady } from './pod-status.js';
import { desiredReplicasOf, hashOf, isUpdating } from './revisions.js';
import type { Subject } from './subject.js';

const REASONS_THAT_NAME_A_REPLICA_SET = ['NewReplicaSetCreated', 'ReplicaSetUpdated', 'ProgressDeadlineExceeded'];

/** The controller stamps `observedGeneration` on some statuses that it has only partly brought up to date. */
function partialStatusOf({ metadata, status = {} }: Rollout): string | undefined {
  const { reason = '', message = '' } = conditionOf(status.conditions, 'Progressing') ?? {};
  if (reason === 'ReplicaSetCreateError') return message || 'the new ReplicaSet could not be created';
  if (reason === 'RolloutAborted' && !status.abort) return 'waiting for the abort to be cleared';
  const named = REASONS_THAT_NAME_A_REPLICA_SET.includes(reason) && /replica ?set "([^"]+)"/i.exec(message)?.[1];
  const isOfAnother = named && named !== `${metadata.name}-${status.currentPodHash}`;
  return isOfAnother ? 'waiting for the status to describe the new revision' : undefined;
}

/** Why the status describes the past, if it does. */
export function statusLagOf(subject: Subject): string | undefined {
  const { rollout } = subject;
  // While the spec is invalid the controller updates nothing else, so there is nothing more to wait for.
  const isInvalid = conditionOf(rollout.status?.conditions, 'InvalidSpec') !== undefined;
  return unobservedWriteOf(subject) ?? (isInvalid ? undefined : partialStatusOf(rollout));
}

/** A blue-green restart is declared Healthy in the pass that evicts the last pod, which still counts as available. */
function lacksRestartedPods(subject: Subject): boolean {
  const { spec, status } = subject.rollout;
  if (!spec?.restartAt || !spec.strategy?.blueGreen) return false;
  const pods = knownAll(subject.selectedPods).filter((pod) => hashOf(pod) === status?.currentPodHash);
  const serving = pods.filter((pod) => isReady(pod) && !pod.metadata.deletionTimestamp);
  // The pods show the eviction first; only their ReplicaSet allows for `minReadySeconds`.
  const counted = known(subject.newReplicaSet)?.status;
  const desired = desiredReplicasOf(subject.rollout);
  return (
    (pods.length > 0 && serving.length < desired) || Boolean(counted && (counted.availableReplicas ?? 0) < desired)
  );
}

/** What else shows that a phase of Healthy is left over from before. */
function doubtOfHealth(subject: Subject): string | undefined {
  const { rollout } = subject;
  const { spec = {}, status = {} } = rollout;
  if (subject.workload.state !== 'found') return 'waiting for the referenced workload';
  if (status.abort) return 'waiting for abort to be observed';
  if (isUpdating(rollout)) return 'waiting for the new revision to become stable';
  if ((timeOf(spec.restartAt) ?? 0) > (timeOf(status.restartedAt) ?? 0)) return 'rollout is restarting';
  if (lacksRestartedPods(subject)) return 'waiting for the restarted pods';
  // A change of both replicas and template is scaled first, under the old revision's status.
  const isScaling = status.updatedReplicas !== undefined && status.updatedReplicas !== desiredReplicasOf(rollout);
  return isScaling ? 'waiting for scaling to finish' : undefined;
}

/** The phase to act on: `phaseOf`, but Progressing wherever the rest of the Rollout belies it. */
export function trustedPhaseOf(subject: Subject): Phase {
  const stated = phaseOf(subject);
  const message = statusLagOf(subject) ?? (stated.phase === 'Healthy' ? doubtOfHealth(subject) : undefined);
  return message ? { phase: 'Progressing', message } : stated;
}
