import { listRollouts } from '../list/listing.js';
import type { Context } from '../shared/context.js';
import type { GetFlags } from './flags.js';

export function getRollouts(context: Context, flags: GetFlags): Promise<void> {
  return listRollouts(context, flags);
}
