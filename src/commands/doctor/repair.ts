import type { Command } from 'commander';
import type { Report } from '../../doctor/report.js';
import type { Context } from '../shared/context.js';
import { dryRunOption } from '../shared/write-flags.js';

export interface RepairFlags {
  fix?: boolean;
  yes?: boolean;
  dryRun?: 'client' | 'server' | 'none';
  output?: string;
}

export function withRepairFlags(command: Command): Command {
  return command
    .option('--fix', 'show the fixes that have one right answer, and ask whether to apply them')
    .option('-y, --yes', 'with --fix, apply them without asking')
    .addOption(dryRunOption())
    .hook('preAction', () => {
      const { fix, yes, dryRun } = command.opts<RepairFlags>();
      if (!fix && (yes || dryRun)) throw new Error(`${yes ? '--yes' : '--dry-run'} needs --fix`);
    });
}

/** Applies the automatic fixes of `report`, and returns a report of what is true afterwards. */
export async function repair(
  context: Context,
  { yes, dryRun, output }: RepairFlags,
  report: Report,
  diagnoseAgain: () => Promise<Report>,
): Promise<Report> {
  const { fixRollout } = await import('./fix.js');
  // With -o, standard output holds the final report and nothing else.
  const log = output ? context.err : context.out;
  return fixRollout({ context, log, yes, dryRun: dryRun === 'none' ? undefined : dryRun, diagnoseAgain }, report);
}
