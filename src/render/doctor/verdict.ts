import type { Severity } from '../../doctor/check.js';
import type { Report, Verdict } from '../../doctor/report.js';
import { type Line, type Span, type Tone, toned } from '../line.js';

type Mark = [icon: string, tone: Tone | undefined];

const SEVERITY_MARKS: Record<Severity, Mark> = {
  error: ['✖', 'bad'],
  warning: ['⚠', 'caution'],
  info: ['•', undefined],
};

const VERDICT_MARKS: Record<Verdict, Mark> = {
  misrouted: ['✖', 'bad'],
  stuck: ['✖', 'bad'],
  aborted: ['✖', 'bad'],
  unknown: ['?', 'caution'],
  waiting: ['॥', 'caution'],
  progressing: ['◌', 'active'],
  undeployed: ['•', undefined],
  healthy: ['✔', 'good'],
};

export function severityIcon(severity: Severity): Span {
  const [icon, tone] = SEVERITY_MARKS[severity];
  return toned(tone, icon);
}

export function verdictIcon({ verdict, findings }: Pick<Report, 'verdict' | 'findings'>): Span {
  if (verdict === 'healthy' && findings.some(({ severity }) => severity === 'warning')) return severityIcon('warning');
  const [icon, tone] = VERDICT_MARKS[verdict];
  return toned(tone, icon);
}

export function verdictLine(report: Report): Line {
  return [verdictIcon(report), ' ', toned('strong', report.summary)];
}
