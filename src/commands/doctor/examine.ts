import { diagnose } from '../../doctor/diagnose.js';
import type { Report } from '../../doctor/report.js';
import type { Selector } from '../../model/selector.js';
import type { Snapshot } from '../../model/snapshot.js';
import { findSubject, findSubjects } from '../../rollout/lookup.js';
import type { Loaded } from '../../source/load.js';
import type { Input } from '../shared/input.js';
import { loadWithSecondLook } from '../shared/second-look.js';

export interface Scope {
  /** Empty for all namespaces. */
  namespace: string;
  name?: string;
  labels?: Selector;
  ignore?: string[];
}

/** Diagnoses the Rollouts in scope. */
export function examine(
  input: Pick<Input, 'source' | 'fresh'>,
  { namespace, name, labels, ignore }: Scope,
): Promise<Loaded<Report[]>> {
  const diagnoseAll = (snapshot: Snapshot): Report[] => {
    const subjects = name ? [findSubject(snapshot, namespace, name)] : findSubjects(snapshot, namespace, { labels });
    return subjects.map((subject) => diagnose(subject, ignore));
  };
  return loadWithSecondLook(input, diagnoseAll, (reports) => reports);
}
