import { Probation } from '../../doctor/live/probation.js';
import { type Overview, overviewOf } from '../../doctor/overview.js';
import { ROLLOUTS } from '../../model/kinds/rollout.js';
import type { Snapshot } from '../../model/snapshot.js';
import { SECOND } from '../../model/time.js';
import { rolloutChange } from '../../render/live/changes.js';
import { findSubject } from '../../rollout/lookup.js';
import type { Context } from '../shared/context.js';
import type { GetFlags } from './flags.js';
import { ChangeLog } from './watch/lines.js';

export interface Watched {
  kind: 'Rollout' | 'Experiment' | 'AnalysisRun';
  namespace: string;
  /** Without one, every Rollout of the namespace. */
  name?: string;
}

/** A longer timer would fire at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export async function watchObject(context: Context, watched: Watched, flags: GetFlags): Promise<void> {
  const { kind, namespace, name } = watched;
  if (kind !== 'Rollout' || name === undefined) throw new Error('not built yet');
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, context.interrupted()]);
  if (flags.timeoutSeconds)
    setTimeout(() => ending.abort('timeout'), Math.min(flags.timeoutSeconds * SECOND, LONGEST_TIMER));
  const log = new ChangeLog(context, namespace, flags.output);
  const probation = new Probation();
  let seen = false;
  const compute = (snapshot: Snapshot): Overview | undefined =>
    seen && snapshot.get(ROLLOUTS, namespace, name).state === 'absent'
      ? undefined
      : overviewOf(findSubject(snapshot, namespace, name));
  for await (const update of (await context.cluster()).follow(compute, { signal, tick: SECOND })) {
    const { value } = update;
    seen = true;
    log.show(value ? [rolloutChange({ ...value, report: probation.review(value.report) })] : [], update);
    if (!value) throw new Error(`rollout '${name}' was deleted`);
  }
}
