import { isLive } from '../model/object.js';
import { count, percent } from '../model/wording.js';
import { isUpdating, revisionOf } from '../rollout/revisions.js';
import type { Subject } from '../rollout/subject.js';
import type { Ledger } from '../traffic/ledger.js';
import { type Motion, motionOf } from './motion.js';
import { type Diagnosed, type Report, VERDICTS, type Verdict } from './report.js';

const PHRASES: Record<Verdict, string> = {
  misrouted: 'is misrouted',
  stuck: 'is stuck',
  aborted: 'is aborted',
  unknown: 'could not be diagnosed',
  waiting: 'is waiting',
  progressing: 'is progressing',
  undeployed: 'is undeployed',
  healthy: 'is healthy',
};

/** The worst impact of any error, in the words of the root cause. */
function faultOf(findings: Diagnosed[]): Motion | undefined {
  const verdict = VERDICTS.find((candidate) => findings.some(({ impact }) => impact === candidate));
  const [root] = findings;
  return verdict && root && { verdict, detail: root.headline ?? root.summary };
}

/** A status can be frozen or wrong, so it earns no good verdict unless the pods can be counted. */
function blindnessOf(subject: Subject): Motion | undefined {
  const reads = [subject.replicaSets, subject.selectedPods];
  if (reads.some(({ state }) => state !== 'unread')) return undefined;
  const { verdict, detail } = motionOf(subject);
  const claim = verdict === 'unknown' ? detail : `its own status says ${verdict} (${detail})`;
  return { verdict: 'unknown', detail: `neither its ReplicaSets nor its pods could be read; ${claim}` };
}

function exposureOf({ rollout }: Subject, { exposure }: Ledger, { verdict, detail }: Motion): string {
  if (!isUpdating(rollout) || exposure === null || (verdict === 'misrouted' && detail.includes('%'))) return '';
  const revision = `revision ${revisionOf(rollout)}`;
  return `; ${detail.includes(revision) && !/\bstable\b/.test(detail) && verdict === 'waiting' ? 'it' : revision} gets ${exposure === 0 ? 'no requests' : `${percent(exposure)} of requests`}`;
}

export function judge(
  subject: Subject,
  findings: Diagnosed[],
  ledger: Ledger,
): Pick<Report, 'verdict' | 'summary' | 'detail'> {
  const manifest: Motion | undefined = isLive(subject.rollout)
    ? undefined
    : { verdict: 'undeployed', detail: 'only its spec was judged' };
  const motion = faultOf(findings) ?? manifest ?? blindnessOf(subject) ?? motionOf(subject);
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const caveat = warnings > 0 ? ` (${count(warnings, 'warning')})` : '';
  return {
    verdict: motion.verdict,
    detail: motion.detail + caveat,
    summary: `${subject.name} ${PHRASES[motion.verdict]}: ${motion.detail}${exposureOf(subject, ledger, motion)}${caveat}`,
  };
}
