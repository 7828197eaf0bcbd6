import { isFinished } from '../model/kinds/analysis.js';
import type { Rollout } from '../model/kinds/rollout.js';
import { known } from '../model/read.js';
import { desiredReplicasOf, isPromoted } from './revisions.js';
import type { Subject } from './subject.js';

export interface Phase {
  /** `Healthy`, `Progressing`, `Paused` or `Degraded`, unless the controller wrote something else. */
  phase: string;
  message: string;
}

function progressing(message: string): Phase {
  return { phase: 'Progressing', message };
}

/** Very old controllers wrote a hash here, which tells nothing. */
function isBehind(observed: string | number | undefined, generation: number | undefined): boolean {
  return /^\d+$/.test(String(observed)) && Number(observed) < (generation ?? 0);
}

/**
 * Says which write the controller has not acted on yet, if any. Until it has, `status.phase` describes the past:
 * patches to the status do not raise the generation, and an edit of a referenced workload raises only its own.
 */
export function unobservedWriteOf(subject: Subject): string | undefined {
  const { metadata, spec, status = {} } = subject.rollout;
  if (isBehind(status.observedGeneration, metadata.generation)) return 'waiting for rollout spec update to be observed';
  if (status.controllerPause && !status.pauseConditions?.length && !status.abort)
    return 'waiting for rollout to unpause';
  const workload = spec?.workloadRef && known(subject.workload);
  if (workload && isBehind(status.workloadObservedGeneration, workload.object.metadata.generation)) {
    return 'waiting for rollout spec update to be observed for the reference workload';
  }
  if (status.abort && !status.abortedAt && status.phase !== 'Degraded') return 'waiting for abort to be observed';
  if (!status.abort && status.abortedAt) return 'waiting for retry to be observed';
  return undefined;
}

function strategyProgress(rollout: Rollout): string | undefined {
  const { canary, blueGreen } = rollout.spec?.strategy ?? {};
  const { status = {} } = rollout;
  if (blueGreen) {
    const active = status.blueGreen?.activeSelector;
    if (!active || active !== status.currentPodHash) return 'active service cutover pending';
    if (isPromoted(rollout)) return undefined;
    return blueGreen.postPromotionAnalysis && !isFinished(status.blueGreen?.postPromotionAnalysisRunStatus?.status)
      ? 'waiting for analysis to complete'
      : 'waiting for post-promotion verification to complete';
  }
  if (!canary) return undefined;
  if (!canary.trafficRouting && (status.replicas ?? 0) > (status.updatedReplicas ?? 0)) {
    return 'old replicas are pending termination';
  }
  return isPromoted(rollout) ? undefined : 'waiting for all steps to complete';
}

/** For a status without a phase: a manifest, a new Rollout, or one from a very old controller. */
function derivedPhase(rollout: Rollout): Phase {
  const { spec = {}, status = {} } = rollout;
  for (const { type, reason, message = '' } of status.conditions ?? []) {
    if (type === 'InvalidSpec') return { phase: 'Degraded', message: `InvalidSpec: ${message}` };
    if (reason === 'RolloutAborted' || reason === 'ProgressDeadlineExceeded') {
      return { phase: 'Degraded', message: `${reason}: ${message}` };
    }
  }
  if (spec.paused) return { phase: 'Paused', message: 'manually paused' };
  const [pause] = status.pauseConditions ?? [];
  if (pause) return { phase: 'Paused', message: pause.reason ?? '' };
  if (spec.restartAt && spec.restartAt !== status.restartedAt) return progressing('rollout is restarting');
  const updated = status.updatedReplicas ?? 0;
  if (updated < desiredReplicasOf(rollout)) return progressing('more replicas need to be updated');
  if ((status.availableReplicas ?? 0) < updated) return progressing('updated replicas are still becoming available');
  const remaining = strategyProgress(rollout);
  return remaining ? progressing(remaining) : { phase: 'Healthy', message: '' };
}

export function phaseOf(subject: Subject): Phase {
  const unobserved = unobservedWriteOf(subject);
  if (unobserved) return progressing(unobserved);
  const { phase, message = '' } = subject.rollout.status ?? {};
  return phase ? { phase, message } : derivedPhase(subject.rollout);
}
