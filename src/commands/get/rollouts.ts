import type { Context } from '../shared/context.js';
import type { GetFlags } from './flags.js';

export async function getRollouts(_context: Context, _flags: GetFlags): Promise<void> {
  throw new Error('not built yet');
}
