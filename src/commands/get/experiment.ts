import type { Context } from '../shared/context.js';
import type { GetFlags } from './flags.js';

export async function getExperiment(_context: Context, _name: string, _flags: GetFlags): Promise<void> {
  throw new Error('not built yet');
}
