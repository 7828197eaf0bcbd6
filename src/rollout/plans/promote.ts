import { ROLLOUTS, type Rollout } from '../../model/kinds/rollout.js';
import type { KubeObject } from '../../model/object.js';
import type { Snapshot } from '../../model/snapshot.js';
import { count } from '../../model/wording.js';
import { controllerHoldOf } from '../hold.js';
import { isPromoted, revisionOf } from '../revisions.js';
import { currentStepOf, describeStep, maxWeightOf, stepIndexOf, stepsOf } from '../steps.js';
import { ifUntouched } from './guards.js';
import { pausedPatch, pauseWarnings, planResume } from './pause.js';
import { type Advice, type Change, type Observed, type Plan, Refusal, type Unchanged, type Write } from './plan.js';
import {
  behind,
  hasUnseenTemplate,
  positionOf,
  refuseIfInvalid,
  refuseIfSuperseded,
  statusPatch,
  updateOf,
} from './position.js';

/** How far to go: past a pause, past the current step, past all steps, or straight to stable without analysis. */
export type Reach = 'pause' | 'step' | 'all-steps' | 'full';

/** `controllerPause` without a condition is how the controller learns of a promotion; it then takes the step itself. */
function isPromotionPending({ status }: Rollout): boolean {
  return Boolean(status?.controllerPause) && !status?.pauseConditions?.length;
}

/** Ends the wait if the update that was promoted is no longer under way. */
function whileUnderWay(planned: Rollout, test: (now: Rollout, written: KubeObject) => boolean): Observed<Rollout> {
  return (now, _, written) => {
    refuseIfSuperseded(planned, now);
    if (!now.status?.abort) return isPromoted(now) || test(now, written);
    throw new Refusal(`revision ${revisionOf(now)} was aborted`, [['Find out why', ['doctor', now.metadata.name]]]);
  };
}

function unchanged(rollout: Rollout, why: string): Unchanged<Rollout> {
  return { unchanged: why, observed: whileUnderWay(rollout, (now) => !isPromotionPending(now)) };
}

/** The steps from `index` up to the next pause. */
function stepsAhead(rollout: Rollout, index: number): string {
  const rest = stepsOf(rollout).slice(index);
  const stop = rest.findIndex(({ pause }) => pause);
  const ahead = (stop < 0 ? rest : rest.slice(0, stop + 1)).map((step) => describeStep(step, maxWeightOf(rollout)));
  if (stop < 0) ahead.push(`revision ${revisionOf(rollout)} takes all traffic and becomes stable`);
  return `Next: ${ahead.join(', then ')}.`;
}

function hasMovedOn(planned: Rollout, now: Rollout): boolean {
  const pausedSince = ({ status }: Rollout): string | undefined => status?.pauseConditions?.[0]?.startTime;
  if (now.status?.abort || revisionOf(now) !== revisionOf(planned)) return false;
  return stepIndexOf(now) > stepIndexOf(planned) || pausedSince(now) !== pausedSince(planned);
}

function liftPause(rollout: Rollout, effect: string): Change<Rollout> {
  return {
    patch: ifUntouched(statusPatch(rollout, { pauseConditions: null }), rollout),
    effect,
    landed: (now) => hasMovedOn(rollout, now),
    observed: whileUnderWay(rollout, (now) => !isPromotionPending(now)),
  };
}

function jumpTo(rollout: Rollout, index: number, passed: string): Change<Rollout> {
  const status = { pauseConditions: null, controllerPause: false, currentStepIndex: index };
  return {
    patch: ifUntouched(statusPatch(rollout, status), rollout),
    effect: `Revision ${revisionOf(rollout)} ${passed}. ${stepsAhead(rollout, index)}`,
    landed: (now) => hasMovedOn(rollout, now) && stepIndexOf(now) >= index,
    // The index is ours, so only a later write shows that the controller has seen it.
    observed: whileUnderWay(
      rollout,
      (now, written) => now.metadata.resourceVersion !== written.metadata.resourceVersion,
    ),
  };
}

/** Lifts a manual pause as well, after the status patch. */
function andResume(rollout: Rollout, change: Change<Rollout>): Change<Rollout> {
  if (!rollout.spec?.paused) return change;
  const { name } = rollout.metadata;
  return {
    ...change,
    effect: `The manual pause is lifted too. ${change.effect}`,
    sequel: {
      patch: pausedPatch(rollout, false),
      halfway: new Refusal(`rollout '${name}' was promoted, but is still paused by hand`, [
        ['Lift the pause', ['resume', name]],
      ]),
      plan(now) {
        refuseIfSuperseded(rollout, now);
        return planResume(now);
      },
    },
  };
}

function planFullPromotion(rollout: Rollout): Plan<Rollout> {
  const total = stepsOf(rollout).length;
  const observed = whileUnderWay(rollout, (now) =>
    total > 0 ? stepIndexOf(now) >= total : now.status?.blueGreen?.activeSelector === now.status?.currentPodHash,
  );
  if (rollout.status?.promoteFull) {
    return rollout.spec?.paused ? planResume(rollout) : { unchanged: 'it is already being fully promoted', observed };
  }
  const left = total - stepIndexOf(rollout);
  const skipped = left > 0 ? `${count(left, 'step')} and any analysis` : 'any pause and analysis';
  return andResume(rollout, {
    patch: ifUntouched(statusPatch(rollout, { promoteFull: true }), rollout),
    effect: `Revision ${revisionOf(rollout)} skips ${skipped}, and becomes stable as soon as its pods are ready.`,
    landed: (now) => revisionOf(now) === revisionOf(rollout) && (Boolean(now.status?.promoteFull) || isPromoted(now)),
    observed,
  });
}

function passHold(rollout: Rollout): Change<Rollout> {
  const revision = `Revision ${revisionOf(rollout)}`;
  const next = stepIndexOf(rollout) + 1;
  if (controllerHoldOf(rollout)?.type !== 'inconclusive') {
    return rollout.spec?.strategy?.blueGreen
      ? liftPause(rollout, `${revision} becomes active: the active Service switches once all its pods are ready.`)
      : liftPause(rollout, `${revision} passes the pause at step ${next - 1}. ${stepsAhead(rollout, next)}`);
  }
  const { canary, pauseConditions = [] } = rollout.status ?? {};
  const isOfStep =
    canary?.currentStepAnalysisRunStatus?.status === 'Inconclusive' ||
    pauseConditions.some(({ reason }) => reason === 'InconclusiveExperiment');
  return isOfStep && currentStepOf(rollout)
    ? jumpTo(rollout, next, `passes the inconclusive step ${next - 1}`)
    : liftPause(rollout, `${revision} goes on. The controller may run the inconclusive analysis again.`);
}

function withoutHold(rollout: Rollout): Unchanged<Rollout> {
  const { name } = rollout.metadata;
  const { spec, status } = rollout;
  const awaitGate: Advice = ['Wait for the gate', ['status', name, '--for', 'paused']];
  const blueGreen = spec?.strategy?.blueGreen;
  if (blueGreen) {
    if (status?.blueGreen?.activeSelector === status?.currentPodHash || status?.blueGreen?.scaleUpPreviewCheckPoint) {
      return unchanged(rollout, `revision ${revisionOf(rollout)} is already past its gate`);
    }
    throw new Refusal(`rollout '${name}' is not at a gate: the preview's pods or its analysis are not done`, [
      blueGreen.autoPromotionEnabled === false ? awaitGate : ['Wait until it promotes itself', ['status', name]],
      ['Skip the analysis and the gate', ['promote', name, '--full']],
    ]);
  }
  const step = currentStepOf(rollout);
  if (!step) return unchanged(rollout, 'no step is left; it becomes stable once its pods are ready');
  const hasGateAhead = stepsOf(rollout)
    .slice(stepIndexOf(rollout))
    .some(({ pause }) => pause && pause.duration === undefined);
  const where = `${positionOf(rollout)} (${describeStep(step, maxWeightOf(rollout))})`;
  throw new Refusal(`rollout '${name}' is not paused${step.pause ? ' yet' : ''}: it is working on ${where}`, [
    hasGateAhead ? awaitGate : ['Wait until it finishes', ['status', name]],
    ['Skip this step', ['promote', name, '--skip-current-step']],
  ]);
}

function skip(rollout: Rollout, reach: Reach): Plan<Rollout> {
  const step = currentStepOf(rollout);
  if (!step) return withoutHold(rollout);
  const [index, total] = [stepIndexOf(rollout), stepsOf(rollout).length];
  const change =
    reach === 'step'
      ? jumpTo(rollout, index + 1, `skips step ${index} (${describeStep(step, maxWeightOf(rollout))})`)
      : jumpTo(rollout, total, `skips ${count(total - index, 'step')}`);
  return { ...change, warnings: pauseWarnings(rollout) };
}

function planPromotion(rollout: Rollout, snapshot: Snapshot, reach: Reach): Plan<Rollout> {
  const { metadata, spec, status } = rollout;
  const skips = reach === 'step' || reach === 'all-steps';
  if (skips && spec?.strategy?.blueGreen) {
    throw new Refusal('Cannot skip steps of a bluegreen rollout. Run without a flags');
  }
  if (skips && stepsOf(rollout).length === 0) throw new Refusal('Cannot skip steps of a rollout without steps');
  refuseIfInvalid(rollout, snapshot);
  if (status?.abort && !isPromoted(rollout) && hasUnseenTemplate(rollout, snapshot) === false) {
    throw new Refusal(`rollout '${metadata.name}' is aborted, so revision ${revisionOf(rollout)} cannot be promoted`, [
      ['Start it again first', ['retry', metadata.name]],
    ]);
  }
  if (reach === 'pause' && spec?.paused && !controllerHoldOf(rollout)) return planResume(rollout);
  // The controller forgets a promotion when it notices a new template.
  if (hasUnseenTemplate(rollout, snapshot) !== false) throw behind(rollout);

  if (isPromoted(rollout)) {
    if (spec?.paused) return planResume(rollout);
    return unchanged(rollout, `revision ${revisionOf(rollout)} is already fully promoted`);
  }
  if (reach === 'full' || status?.promoteFull) return planFullPromotion(rollout);
  if (reach !== 'all-steps' && isPromotionPending(rollout)) {
    return unchanged(rollout, 'it has just been promoted, and the controller has not acted on that yet');
  }
  if (skips) return skip(rollout, reach);
  return controllerHoldOf(rollout) ? andResume(rollout, passHold(rollout)) : withoutHold(rollout);
}

export function promote(reach: Reach): Write<Rollout> {
  return {
    kind: ROLLOUTS,
    plan: (rollout, snapshot) => planPromotion(rollout, snapshot, reach),
    basis: (rollout, snapshot) => [updateOf(rollout, snapshot), stepIndexOf(rollout)],
  };
}
