import { groupBy } from '../../../model/collections.js';
import type { KubeObject } from '../../../model/object.js';
import { MINUTE } from '../../../model/time.js';
import { count, enumerate } from '../../../model/wording.js';
import { revisionExperimentsOf, revisionRunsOf, slotOf } from '../../analysis/runs.js';
import type { Check } from '../../check.js';
import { createdAt, elapsed } from '../../stall/activity.js';

const TOO_MANY = 4;

/** An Experiment is named `rollout-hash-revision-step`, and a counter follows when that name is taken. */
function stepOf({ metadata: { name, labels } }: KubeObject): string | undefined {
  return name.split(`-${labels?.['rollouts-pod-template-hash']}-`)[1]?.split('-')[1];
}

export const analysisRepeats: Check = {
  id: 'analysis-repeats',
  doc: {
    title: 'The same test is started over and over',
    fault:
      'The controller has made four or more AnalysisRuns or Experiments for one step within two minutes, and none of them failed. It does so for as long as an inconclusive Experiment is left unanswered; older controllers also did it with AnalysisRuns.',
    remedy: 'Promote or abort, which ends the step. For AnalysisRuns, upgrade the controller.',
    sound: 'Retries after failed runs; runs of different steps.',
  },
  *run(subject) {
    if (subject.rollout.status?.abort) return;
    const isRepeat = (test: KubeObject & { status?: { phase?: string } }): boolean =>
      elapsed(subject, createdAt(test)) < 2 * MINUTE && !['Failed', 'Error'].includes(test.status?.phase ?? '');
    const groups: KubeObject[][] = [
      ...groupBy(subject.memo(revisionRunsOf).filter(isRepeat), slotOf).values(),
      ...groupBy(subject.memo(revisionExperimentsOf).filter(isRepeat), stepOf).values(),
    ];
    for (const tests of groups.filter(({ length }) => length >= TOO_MANY)) {
      yield {
        severity: 'warning',
        object: subject.ref,
        summary: `Rollout/${subject.name} has started ${count(tests.length, tests[0]?.kind ?? '')} for one step within two minutes`,
        evidence: [
          enumerate(
            tests.map(({ metadata }) => metadata.name),
            2,
          ),
        ],
        fix: { summary: 'The controller keeps replacing them. Promote or abort to end the step.' },
      };
    }
  },
};
