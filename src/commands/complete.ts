import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { uniqueBy } from '../model/collections.js';
import { SECOND } from '../model/time.js';
import { textOf } from '../render/line.js';
import { type Candidate, offersAt, wantsPath } from './complete/candidates.js';
import { Lookups } from './complete/lookups.js';
import { positionOf } from './complete/position.js';
import { createProgram, defineCommand } from './program.js';
import { COMMANDS } from './registry.js';
import type { Context } from './shared/context.js';

/** The last line of an answer in cobra's protocol, which kubectl speaks, is a sum of these. */
const DIRECTIVE = { files: 0, noSpace: 2, noFiles: 4 };
/** The shell is frozen meanwhile. */
const LOOKUP_LIMIT = 2 * SECOND;

async function answer(context: Context, words: string[]): Promise<{ rows: string[][]; directive: number }> {
  const program = createProgram(context);
  const position = await positionOf(program, words, async (name) => {
    const entry = COMMANDS.find((candidate) => candidate.name === name);
    if (entry) await defineCommand(program, entry, context);
  });
  if (wantsPath(position)) return { rows: [], directive: DIRECTIVE.files };
  const flags = { ...position.flags, requestTimeout: LOOKUP_LIMIT };
  const lookups = new Lookups({ flags, env: context.process.env, interactive: (): boolean => false });
  const nothing: Candidate[] = [];
  const limit = sleep(LOOKUP_LIMIT, nothing);
  const offers = offersAt(position, program, lookups).map((offer) => Promise.race([offer, limit]).catch(() => nothing));
  const offered = (await Promise.all(offers)).flat().map((candidate) => [candidate].flat());
  const rows = uniqueBy(offered, ([word]) => word).filter(([word]) => word?.startsWith(position.partial));
  const goesOn = rows.length > 0 && rows.every(([word]) => word?.endsWith('='));
  return { rows, directive: DIRECTIVE.noFiles + (goesOn ? DIRECTIVE.noSpace : 0) };
}

export function define(command: Command, context: Context): void {
  // The words are a half-typed command line, so none of them is a flag of this command.
  command.parseOptions = (operands): { operands: string[]; unknown: string[] } => ({ operands, unknown: [] });
  command.argument('[words...]').action(async (words: string[]) => {
    const { rows, directive } = await answer(context, words);
    // A tab parts a word from its description, and a Line cannot hold one.
    context.out.stream.write([...rows, [`:${directive}`]].map((row) => `${row.map(textOf).join('\t')}\n`).join(''));
  });
}
