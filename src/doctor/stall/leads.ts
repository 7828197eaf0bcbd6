import { eventTime } from '../../model/kinds/core.js';
import { knownAll } from '../../model/read.js';
import { formatSpan, MINUTE } from '../../model/time.js';
import { enumerate } from '../../model/wording.js';
import { currentStepOf } from '../../rollout/steps.js';
import type { Subject } from '../../rollout/subject.js';
import type { Fix, Progress } from '../check.js';
import { elapsed } from './activity.js';
import { lines, oneLine } from './quotes.js';

/** The causes that a person would suspect first, each with the ids of the checks that look for it. */
const SUSPECTS: [cause: string, ids: RegExp][] = [
  ['a controller that is down or looks elsewhere', /^controller-not-/],
  ['an invalid spec', /^(invalid-|reference-missing)/],
  ['failing pods', /^pod-/],
  ['analysis', /^(analysis|experiment)-/],
  ['pauses', /^pause-/],
  ["errors in the controller's log", /^controller-error-/],
];

function ruledOut({ passed, skipped, findings }: Progress, open: string | undefined): string | undefined {
  const doubts = [...skipped, ...findings];
  const cleared = SUSPECTS.filter(
    ([cause, ids]) => cause !== open && passed.some(({ id }) => ids.test(id)) && !doubts.some(({ id }) => ids.test(id)),
  );
  return cleared.length > 0
    ? `Ruled out: ${enumerate(
        cleared.map(([cause]) => cause),
        SUSPECTS.length,
      )}.`
    : undefined;
}

/** The kind of object that the current step calls for, if the controller has yet to create it. */
function uncreatedOf({ rollout }: Subject): string | undefined {
  const { analysis, experiment } = currentStepOf(rollout) ?? {};
  const { currentStepAnalysisRunStatus, currentExperiment } = rollout.status?.canary ?? {};
  if (rollout.status?.abort) return undefined;
  if (analysis && !currentStepAnalysisRunStatus) return 'AnalysisRun';
  return experiment && !currentExperiment ? 'Experiment' : undefined;
}

/** For a stall with no known cause: what may point to one, and what does not. */
export function leadsOf(subject: Subject, progress: Progress): string[] {
  const warning = knownAll(subject.eventsOf(subject.rollout)).findLast(
    ({ type, reason }) => type === 'Warning' && reason !== 'RolloutAborted',
  );
  const age = elapsed(subject, warning && eventTime(warning));
  const uncreated = uncreatedOf(subject);
  return lines(
    uncreated && `The step's ${uncreated} has not been created; a quota or an admission policy may refuse it.`,
    subject.rollout.status?.canary?.weights?.verified === false &&
      'The router has not confirmed the weight, and the controller waits for that.',
    warning && age < 10 * MINUTE && `Event ${warning.reason}, ${formatSpan(age)} ago: ${oneLine(warning.message)}`,
    ruledOut(progress, uncreated && 'analysis'),
  );
}

export function whereToLook({ name, namespace }: Subject): Fix {
  return {
    summary: `Search the controller's log for rollout=${name} namespace=${namespace}: a pass that fails shows only there. If it is quiet, restart the controller, whose cache may be stale.`,
    steps: [{ kubectl: ['describe', `rollouts.argoproj.io/${name}`] }],
  };
}
