import type { Ref } from '../model/object.js';
import type { Unread } from '../model/read.js';
import type { Subject } from '../rollout/subject.js';

export interface LedgerBackend {
  name: string;
  side: 'canary' | 'stable' | 'other';
  /** Its part of the route's requests, from 0 to 100. */
  share: number;
  /** Null when the pods behind it could not be read or resolved. */
  readyPods: { new: number; other: number } | null;
}

/** One way into the pods. Shares run from 0 to 100, and are null where unknown or without meaning. */
export interface LedgerRow {
  route: Ref;
  rule: string;
  router: string;
  purpose: 'split' | 'header' | 'mirror';
  managed: boolean;
  intended: number | null;
  recorded: number | null;
  configured: number | null;
  effective: number | null;
  unserved: number | null;
  backends: LedgerBackend[];
}

export interface Ledger {
  rows: LedgerRow[];
  /** The share of ordinary requests that reaches the new revision, on the row that strays furthest from the intent. */
  exposure: number | null;
  /** What could not be read, or has no adapter. The rows of other routers still count. */
  unread: Unread[];
}

export function ledgerOf(_subject: Subject): Ledger {
  return { rows: [], exposure: null, unread: [] };
}
