import { isFinished } from '../../model/kinds/analysis.js';
import { attempt, known, knownAll, need, needAll } from '../../model/read.js';
import { formatSpan, timeOf } from '../../model/time.js';
import { count } from '../../model/wording.js';
import { writersOf } from '../../model/writers.js';
import { progressConditionOf, progressDeadlineOf } from '../../rollout/deadline.js';
import { holdOf } from '../../rollout/hold.js';
import { phaseOf } from '../../rollout/phase.js';
import { isTerminating } from '../../rollout/pod-status.js';
import { desiredReplicasOf, isPromoted, isUpdating } from '../../rollout/revisions.js';
import { currentStepOf, describeStep, maxWeightOf, stepPositionOf } from '../../rollout/steps.js';
import type { Subject } from '../../rollout/subject.js';
import { currentRunsOf, lastMeasuredAt } from '../analysis/runs.js';
import { createdAt, elapsed, lastActivityOf, lastWriteOf, latest, PATIENCE } from './activity.js';
import { lacksPods, scaleDownTimeOf } from './replicas.js';

/** Something that the controller should have done by now. */
export interface Debt {
  /** Completes `nothing has happened for 5m, though …`. */
  what: string;
  since: number | undefined;
  /** How long it may take, in milliseconds. */
  allowance: number;
}

/** A status that was never written, or is behind the spec. */
function unseenSpec({ rollout }: Subject): Debt | undefined {
  const observed = rollout.status?.observedGeneration;
  if (observed === undefined && !rollout.status?.phase) {
    return { what: 'no controller has written its status', since: createdAt(rollout), allowance: PATIENCE };
  }
  if (!(Number(observed) < (rollout.metadata.generation ?? 0))) return undefined;
  // An edit from before the controller's last word is not the one that it has missed, which then has no date.
  const edited = latest(writersOf(rollout, 'spec').map(({ time }) => time));
  const answered = latest([
    ...writersOf(rollout, 'status').map(({ time }) => time),
    timeOf(progressConditionOf(rollout)?.lastUpdateTime),
  ]);
  const since = edited !== undefined && edited > (answered ?? 0) ? edited : undefined;
  return { what: 'the controller has not taken up its last edit', since, allowance: PATIENCE };
}

/** Tests have their own checks, and no deadline. */
function isTesting(subject: Subject): boolean {
  const { canary, blueGreen } = subject.rollout.status ?? {};
  const runs = [
    canary?.currentStepAnalysisRunStatus,
    blueGreen?.prePromotionAnalysisRunStatus,
    blueGreen?.postPromotionAnalysisRunStatus,
  ];
  const experiment = canary?.currentExperiment && currentStepOf(subject.rollout)?.experiment;
  return !!experiment || runs.some((run) => run && !isFinished(run.status));
}

/** It waits on something outside the controller, which gets as long as the progress deadline. */
function isWaitingOnOthers(subject: Subject): boolean {
  const { rollout } = subject;
  const replicaSets = needAll(subject.replicaSets);
  const cutOver = isUpdating(rollout) && rollout.status?.blueGreen?.activeSelector === rollout.status?.currentPodHash;
  return (
    replicaSets.some((each) => lacksPods(each) || knownAll(subject.podsOf(each)).some(isTerminating)) ||
    rollout.status?.canary?.weights?.verified === false ||
    !!currentStepOf(rollout)?.plugin ||
    // A load balancer's targets may be being verified.
    cutOver
  );
}

function unfinishedWork(subject: Subject): string | undefined {
  const { rollout } = subject;
  const wanted = desiredReplicasOf(rollout);
  const stable = need(subject.stableReplicaSet);
  const size = stable ? desiredReplicasOf(stable) : 0;
  if (rollout.status?.abort)
    return size < wanted ? `it is aborted and stable has ${size} of ${count(wanted, 'pod')}` : undefined;
  const { phase, message } = phaseOf(subject);
  if (isPromoted(rollout) && size !== wanted) return `it has ${count(size, 'pod')} and should have ${wanted}`;
  if (phase === 'Healthy' && isPromoted(rollout)) return undefined;
  if (isPromoted(rollout) && (timeOf(rollout.spec?.restartAt) ?? 0) > subject.now) return undefined;
  const step = isUpdating(rollout) ? currentStepOf(rollout) : undefined;
  return step
    ? `step ${stepPositionOf(rollout)} (${describeStep(step, maxWeightOf(rollout))}) is not done`
    : `its status says "${message || phase}"`;
}

export function debtOf(subject: Subject): Debt | undefined {
  const { rollout } = subject;
  const unseen = unseenSpec(subject);
  if (unseen) return unseen;
  const hold = holdOf(rollout);
  if (hold && hold.type !== 'timer') return undefined;
  if (hold && !(elapsed(subject, hold.until) > 0)) return undefined;
  if (!rollout.status?.abort && isTesting(subject)) return undefined;
  const what = hold ? 'its timed pause is over' : unfinishedWork(subject);
  if (!what) return undefined;
  // Nothing dates a promotion or a retry until the controller has noted it.
  const lifted =
    !hold && !rollout.status?.abort && /^Rollout(Paused|Aborted)$/.test(progressConditionOf(rollout)?.reason ?? '');
  if (lifted) return undefined;
  const restartAt = timeOf(rollout.spec?.restartAt);
  const workload = known(subject.workload)?.object;
  const since = latest([
    subject.memo(lastActivityOf),
    hold?.until,
    workload && lastWriteOf(workload),
    restartAt !== undefined && restartAt <= subject.now ? restartAt : undefined,
    ...knownAll(attempt(() => subject.memo(currentRunsOf)))
      .filter(({ status }) => isFinished(status?.phase))
      .map(lastMeasuredAt),
    ...(isPromoted(rollout) ? needAll(subject.replicaSets).map(scaleDownTimeOf) : []),
  ]);
  return { what, since, allowance: PATIENCE + (isWaitingOnOthers(subject) ? progressDeadlineOf(rollout) : 0) };
}

export function describeDebt(subject: Subject, { what, since }: Debt): string {
  return `nothing has happened for ${formatSpan(elapsed(subject, since))}, though ${what}`;
}
