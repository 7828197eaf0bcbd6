import { type Overview, overviewOf } from '../../doctor/overview.js';
import type { Snapshot } from '../../model/snapshot.js';
import { overviewJson, overviewLines } from '../../render/overview.js';
import { findSubject } from '../../rollout/lookup.js';
import type { Context } from '../shared/context.js';
import { openInput } from '../shared/input.js';
import { loadWithSecondLook } from '../shared/second-look.js';
import type { GetFlags } from './flags.js';

export async function getRollout(context: Context, name: string, flags: GetFlags): Promise<void> {
  const input = await openInput(context, flags, { allowStale: true });
  const compute = (snapshot: Snapshot): Overview => overviewOf(findSubject(snapshot, input.namespace, name));
  const { value } = await loadWithSecondLook(input, compute, ({ report }) => [report]);
  if (flags.output) context.out.data(flags.output, overviewJson(value));
  else context.out.lines(overviewLines(value, input.connection));
}
