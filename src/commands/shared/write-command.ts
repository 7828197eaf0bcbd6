import { type Command, InvalidArgumentError, Option } from 'commander';
import type { KubeObject } from '../../model/object.js';
import { messageOf } from '../../model/wording.js';
import { commandOf, type Target } from '../../render/shell.js';
import { table } from '../../render/table.js';
import { Refusal, type Write } from '../../rollout/plans/plan.js';
import { applyWrite, type Outcome } from './apply.js';
import type { Context } from './context.js';
import { duration, wholeNumber } from './flags.js';
import { KIND_WORDS, type KindName, objectName } from './names.js';
import type { Patience } from './polling.js';

export interface WriteFlags {
  dryRun?: 'client' | 'server';
  ifRevision?: number;
  wait?: boolean;
  timeout?: number;
}

const INTERRUPTED_EXIT = 130;

function dryRunMode(value: string): string {
  if (['client', 'server', 'none'].includes(value)) return value;
  throw new InvalidArgumentError('Use --dry-run=client or --dry-run=server.');
}

/** `--dry-run`, `--wait` and `--timeout`. */
export function withSendingFlags(command: Command, waitsUntil: string): Command {
  const dryRun = new Option(
    '--dry-run [mode]',
    'change nothing: "client" shows the write, "server" also has it checked',
  );
  return command
    .addOption(dryRun.preset('client').argParser(dryRunMode))
    .option('--wait', `wait until ${waitsUntil}`)
    .option('--timeout <duration>', 'give up waiting after this long, and exit 1', duration);
}

export function withWriteFlags(command: Command, waitsUntil = 'the controller has acted on it'): Command {
  return withSendingFlags(command, waitsUntil).option(
    '--if-revision <number>',
    'act only if it is still at this revision',
    wholeNumber,
  );
}

/** The subcommand for a kind, as in `retry rollout NAME...`, with the Go plugin's aliases. */
export function kindCommand(parent: Command, kind: KindName, description: string): Command {
  const [word = '', ...aliases] = KIND_WORDS[kind];
  return parent.command(word).aliases(aliases).description(description).argument('<name...>', `the ${kind}s`);
}

/** A flag may stand before the subcommand as well as after it; a `--dry-run` there must not get lost. */
export function writeFlagsOf(command: Command): WriteFlags {
  const { dryRun, ifRevision, wait, timeout } = command.optsWithGlobals();
  return { dryRun: dryRun === 'none' ? undefined : dryRun, ifRevision, wait, timeout };
}

export function dryRunSuffix({ dryRun }: WriteFlags): string {
  return dryRun ? ` (${dryRun === 'server' ? 'server ' : ''}dry run)` : '';
}

/** One time limit for all the waits of a command. Ctrl-C ends them, and sets the exit code. */
export function patienceOf(context: Context, { timeout }: WriteFlags): () => Patience {
  const start = Date.now();
  let signal: AbortSignal | undefined;
  const interruption = (): AbortSignal => {
    if (!signal) {
      signal = context.interrupted();
      signal.addEventListener('abort', () => {
        context.exitCode = INTERRUPTED_EXIT;
      });
    }
    return signal;
  };
  return () => ({ timeout: timeout && Math.max(1, timeout - (Date.now() - start)), interruption });
}

/** Prints a failure, with the commands that would work, and sets the exit code. */
export async function reportFailure(context: Context, error: unknown, lead = ''): Promise<void> {
  const target = await targetOf(context);
  context.err.text(`Error: ${lead}${messageOf(error)}`);
  for (const [aim, words] of error instanceof Refusal ? error.advice : []) {
    context.err.line(`  ${aim}: ${commandOf({ rollouts: words }, target)}`);
  }
  context.exitCode ||= 1;
}

async function targetOf(context: Context): Promise<Target> {
  return { connection: await context.connectionFlags(), namespace: (await context.cluster()).namespace };
}

export interface WriteCommand<T extends KubeObject> {
  write: Write<T>;
  /** As typed: `shop` or `rollout/shop`. */
  names: string[];
  /** The line for stdout. `object` is the referenced workload, if that is what was patched. */
  success(name: string, object: KubeObject | undefined): string;
}

/** Applies a write to each name in turn, and stops at the first that fails. Waiting starts once all are sent. */
export async function runWrite<T extends KubeObject>(
  context: Context,
  command: Command,
  { write, names, success }: WriteCommand<T>,
): Promise<void> {
  const flags = writeFlagsOf(command);
  const plainNames = names.map((name) => objectName(write.kind.kind as KindName, name));
  const cluster = await context.cluster();
  const target = await targetOf(context);
  const patience = patienceOf(context, flags);
  const label = (name: string): string => `${write.kind.kind.replace(/^./, (it) => it.toLowerCase())} '${name}'`;

  const print = (name: string, outcome: Outcome): void => {
    if ('unchanged' in outcome) {
      context.out.line(`${label(name)} unchanged: ${outcome.unchanged}${dryRunSuffix(flags)}`);
      return;
    }
    context.out.line(success(name, outcome.object), dryRunSuffix(flags));
    if (flags.dryRun) {
      context.out.lines(
        table([
          ['  Context:', cluster.context ? `${cluster.context} (${cluster.server})` : cluster.server],
          ['  Namespace:', cluster.namespace],
          ...outcome.patches.map((patch) => ['  Patch:', commandOf({ patch }, target)]),
          ...(outcome.effect ? [['  Effect:', outcome.effect]] : []),
        ]),
      );
    } else if (outcome.effect) context.err.line(outcome.effect);
  };

  const awaited: [string, Outcome][] = [];
  for (const name of plainNames) {
    const warn = (warning: string): void => context.err.line(`Warning: ${label(name)}: ${warning}`);
    try {
      const address = { namespace: cluster.namespace, name };
      const outcome = await applyWrite(cluster, write, address, { ...flags, ...patience(), warn });
      if (flags.wait && !flags.dryRun) awaited.push([name, outcome]);
      else print(name, outcome);
    } catch (error) {
      await reportFailure(context, error);
      const rest = plainNames.slice(plainNames.indexOf(name) + 1);
      if (rest.length > 0) context.err.line(`Not tried: ${rest.join(', ')}`);
      break;
    }
  }
  for (const [name, outcome] of awaited) {
    const sent = 'unchanged' in outcome ? 'needed no write' : 'was patched';
    await outcome.observed(patience()).then(
      () => print(name, outcome),
      (error: unknown) => reportFailure(context, error, `${label(name)} ${sent}, but the wait failed: `),
    );
  }
}
