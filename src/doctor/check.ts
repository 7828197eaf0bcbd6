import type { Ref } from '../model/object.js';
import type { Patch } from '../model/patch.js';
import type { Unread } from '../model/read.js';
import type { Subject } from '../rollout/subject.js';

export type Severity = 'error' | 'warning' | 'info';
export type Impact = 'misrouted' | 'stuck' | 'aborted';

/** A command as data. Context, namespace and shell quoting are added in one place, when it is shown. */
export type FixStep =
  | { patch: Patch }
  /** Arguments of kubectl, with full resource names. The namespace defaults to the Rollout's; '' leaves it out. */
  | { kubectl: string[]; namespace?: string }
  /** Arguments of this plugin. */
  | { rollouts: string[] };

export interface Fix {
  summary: string;
  /** In the order in which to run them. */
  steps?: FixStep[];
  /** Text to put in Git, such as an ignore rule. It may have several lines. */
  snippet?: string;
  /** Set when the steps are all patches with one right answer, so that `--fix` may apply them. */
  automatic?: {
    /** What the user will see happen, above all any traffic that moves. */
    effect: string;
  };
}

interface FindingBody {
  /** The object at fault. */
  object: Ref;
  field?: string;
  related?: Ref[];
  /** One line that names the object and says what is wrong with it. */
  summary: string;
  /** Shorter words for the verdict line, which reads `shop is stuck: <headline>`. The summary serves by default. */
  headline?: string;
  evidence?: string[];
  /** Narrows the check's `explains` to the symptoms that this finding really causes. */
  explains?: (symptom: Reported) => boolean;
  /** The controller itself names this fault, so it is told ahead of others that are as grave. */
  confirmed?: boolean;
  /** The cause lies outside this Rollout, so a report on many tells it once. Its words must not name the Rollout. */
  shared?: boolean;
  /** It may be no more than a pass in flight, so on a cluster it is reported only if a second read agrees. */
  recheck?: boolean;
}

/** `error`: stuck, failed or misrouted now. `warning`: will bite, or may. `info`: by design, and worth explaining. */
export type Finding = FindingBody &
  (
    | { severity: 'error'; impact: Impact; fix: Fix }
    | { severity: 'warning'; impact?: undefined; fix: Fix }
    | { severity: 'info'; impact?: undefined; fix?: Fix }
  );

export type Reported = Finding & { id: string };

/** What the checks ahead of this one in the registry came to. */
export interface Progress {
  findings: Reported[];
  /** The checks that ran to their end and found no error. */
  passed: Check[];
  skipped: Check[];
}

export interface Check {
  /** A promise to scripts: it never changes. The check's file has the same name. */
  id: string;
  /** The entry in `explain` and docs/checks.md. */
  doc: {
    title: string;
    /** When it fires, and why that matters. */
    fault: string;
    remedy: string;
    /** The sound states that resemble the fault, and on which it stays silent. */
    sound: string;
  };
  /** The ids of the checks whose findings are symptoms of this one's. There are no cycles. */
  explains?: string[];
  /** It also runs on a manifest, which has no status, pods or history: for `lint`, and the verdict `undeployed`. */
  judgesManifests?: boolean;
  /**
   * Pure. `need` on something unread ends the check and lists it as skipped. To go on without it, and still have it
   * listed, yield the failed read.
   */
  run(subject: Subject, progress: Progress): Iterable<Finding | Unread>;
}
