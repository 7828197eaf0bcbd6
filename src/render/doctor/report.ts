import type { Report, Skip } from '../../doctor/report.js';
import { uniqueBy } from '../../model/collections.js';
import { isPromoted } from '../../rollout/revisions.js';
import { type Line, paragraphs, toned } from '../line.js';
import type { Target } from '../shell.js';
import { causeAndSymptomLines } from './findings.js';
import { ledgerLines } from './ledger.js';
import { verdictLine } from './verdict.js';

export function skipLines(skipped: Skip[]): Line[] {
  const distinct = uniqueBy(skipped, ({ what, cause }) => `${what} ${cause}`);
  const notInFiles = distinct.filter(({ cause }) => cause === 'not-in-files').map(({ what }) => what);
  const others = distinct.filter(({ cause }) => cause !== 'not-in-files');
  return [
    ...others.map(({ what, reason }) => `${what} (${reason.split('\n')[0]})`),
    ...(notInFiles.length > 0 ? [`${notInFiles.join(', ')} (not in the files)`] : []),
  ].map((text) => [toned('muted', 'Not checked: '), text]);
}

/** With one revision there is no split to speak of, unless something is wrong with a route. */
function hasTrafficToShow({ subject, verdict, ledger }: Report): boolean {
  if (verdict === 'undeployed' || !subject.rollout.status?.stableRS) return false;
  return !isPromoted(subject.rollout) || verdict === 'misrouted' || ledger.rows.some(({ router }) => router !== 'none');
}

export function reportLines(report: Report, connection: Target['connection']): Line[] {
  return paragraphs(
    [verdictLine(report)],
    hasTrafficToShow(report) ? ledgerLines(report.ledger.rows) : [],
    causeAndSymptomLines(report.findings, { connection, namespace: report.subject.namespace }),
    skipLines(report.skipped),
  );
}
