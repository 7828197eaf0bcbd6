import { groupBy, uniqueBy } from '../model/collections.js';
import { type Unread, UnreadError, unread } from '../model/read.js';
import { messageOf } from '../model/wording.js';
import type { Subject } from '../rollout/subject.js';
import type { Check, Progress, Reported } from './check.js';
import type { Skip } from './report.js';

export interface Gap {
  read: Unread;
  check?: string;
}

/** Turns whatever a computation threw into the reason why it is not checked. */
export function asUnread(error: unknown, what: string): Unread {
  return error instanceof UnreadError ? error.read : unread(what, 'failed', `internal error: ${messageOf(error)}`);
}

export function runChecks(subject: Subject, checks: Check[]): Progress & { gaps: Gap[] } {
  const progress: Progress = { findings: [], passed: [], skipped: [] };
  const gaps: Gap[] = [];
  for (const check of checks) {
    const findings: Reported[] = [];
    const reads: Unread[] = [];
    try {
      for (const outcome of check.run(subject, progress)) {
        if ('state' in outcome) reads.push(outcome);
        else findings.push({ ...outcome, id: check.id });
      }
    } catch (error) {
      reads.push(asUnread(error, `check ${check.id}`));
    }
    if (findings.length > 0) progress.findings.push(...uniqueBy(findings, ({ summary }) => summary));
    for (const read of reads) gaps.push({ read, check: check.id });
    if (reads.length > 0) progress.skipped.push(check);
    else if (findings.every(({ severity }) => severity !== 'error')) progress.passed.push(check);
  }
  return { ...progress, gaps };
}

/** One entry for each thing that could not be read, with the checks that went without it. */
export function skipsOf(gaps: Gap[]): Skip[] {
  const groups = groupBy(gaps, ({ read }) => `${read.what} ${read.cause}`);
  return uniqueBy(gaps, ({ read }) => `${read.what} ${read.cause}`).map(({ read: { what, cause, reason } }) => ({
    what,
    checks: [...new Set(groups.get(`${what} ${cause}`)?.flatMap(({ check }) => check ?? []))],
    cause,
    reason,
  }));
}
