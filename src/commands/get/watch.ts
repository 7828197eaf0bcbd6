import type { Context } from '../shared/context.js';
import type { GetFlags } from './flags.js';

export interface Watched {
  kind: 'Rollout' | 'Experiment' | 'AnalysisRun';
  namespace: string;
  /** Without one, every Rollout of the namespace. */
  name?: string;
}

export async function watchObject(_context: Context, _watched: Watched, _flags: GetFlags): Promise<void> {
  throw new Error('not built yet');
}
