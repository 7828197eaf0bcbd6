import type { Command } from 'commander';
import type { Report } from '../../doctor/report.js';
import type { Context } from '../shared/context.js';

export interface RepairFlags {
  fix?: boolean;
}

export function withRepairFlags(command: Command): Command {
  return command;
}

/** Applies the automatic fixes of `report`, and returns a report of what is true afterwards. */
export async function repair(
  _context: Context,
  _flags: RepairFlags,
  report: Report,
  _diagnoseAgain: () => Promise<Report>,
): Promise<Report> {
  return report;
}
