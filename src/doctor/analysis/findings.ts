import type { AnalysisRun } from '../../model/kinds/analysis.js';
import type { Subject } from '../../rollout/subject.js';
import type { FixStep } from '../check.js';
import { jobOf, type Reading } from './metrics.js';

export function retryStep({ name }: Subject): FixStep {
  return { rollouts: ['retry', 'rollout', name] };
}

/** For a `job` metric: the command that shows the output of the Job that decided it. */
export function jobLogSteps(run: AnalysisRun, { measurements, result }: Reading): FixStep[] {
  const job = jobOf(
    run,
    measurements.findLast(({ phase }) => phase === result.phase),
  );
  return job ? [{ kubectl: ['logs', `job/${job.name}`], namespace: job.namespace }] : [];
}
