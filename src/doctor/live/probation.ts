import { SECOND } from '../../model/time.js';
import { traceCauses } from '../causes.js';
import { CHECKS } from '../registry.js';
import type { Diagnosed, Report } from '../report.js';
import { judge } from '../verdict.js';

/** Long enough for the controller to finish a pass that was under way. */
export const PROBATION = 3 * SECOND;

export interface SteadyReport extends Report {
  /** A finding is being held back, so the verdict may be about to get worse. */
  doubtful: boolean;
}

/**
 * A watch sees every pass of the controller half done. This holds back each finding that may be no more than that,
 * until it has lasted. One instance follows one Rollout.
 */
export class Probation {
  private firstSeen = new Map<string, number>();

  review(report: Report): SteadyReport {
    const { subject, ledger } = report;
    const suspects = report.findings.filter(({ recheck, severity }) => recheck && severity !== 'info');
    this.firstSeen = new Map(suspects.map(({ key }) => [key, this.firstSeen.get(key) ?? subject.now]));
    const isYoung = ({ key }: Diagnosed): boolean => subject.now - (this.firstSeen.get(key) ?? 0) < PROBATION;
    if (subject.snapshot.origin === 'files' || !suspects.some(isYoung)) return { ...report, doubtful: false };
    const findings = traceCauses(
      report.findings.filter((finding) => !isYoung(finding)),
      CHECKS,
    );
    return { ...report, ...judge(subject, findings, ledger), findings, doubtful: true };
  }
}
