import { isLive } from '../model/object.js';
import type { Subject } from '../rollout/subject.js';
import { type Ledger, ledgerOf } from '../traffic/ledger.js';
import { traceCauses } from './causes.js';
import { CHECKS } from './registry.js';
import type { Report } from './report.js';
import { asUnread, runChecks, skipsOf } from './run-checks.js';
import { judge } from './verdict.js';

function ledgerOrGap(subject: Subject): Ledger {
  try {
    return subject.memo(ledgerOf);
  } catch (error) {
    return { rows: [], exposure: null, unread: [asUnread(error, 'traffic ledger')] };
  }
}

/** Runs every check on one Rollout, less those whose ids are in `ignore`. */
export function diagnose(subject: Subject, ignore: string[] = []): Report {
  const live = isLive(subject.rollout);
  const checks = CHECKS.filter((check) => (live || check.judgesManifests) && !ignore.includes(check.id));
  const ledger = ledgerOrGap(subject);
  const { findings: reported, gaps } = runChecks(subject, checks);
  const findings = traceCauses(reported, checks);
  const skipped = skipsOf([...gaps, ...ledger.unread.map((read) => ({ read }))]);
  return { subject, ...judge(subject, findings, ledger), ledger, findings, skipped };
}
