import { sum } from '../../../model/collections.js';
import { ROLLOUTS, type Rollout } from '../../../model/kinds/rollout.js';
import { isLive, refLabel, refOf } from '../../../model/object.js';
import { known, knownAll } from '../../../model/read.js';
import { count } from '../../../model/wording.js';
import { syncToolOf, syncToolOfManager, writersOf } from '../../../model/writers.js';
import type { Check, Fix } from '../../check.js';
import { autoscalerOf } from '../../stall/autoscalers.js';
import { lines } from '../../stall/quotes.js';

const IGNORE_RULE = `ignoreDifferences:
  - group: argoproj.io
    kind: Rollout
    jsonPointers: [/spec/replicas]
syncPolicy:
  syncOptions: [RespectIgnoreDifferences=true]`;

function lastAppliedOf({ metadata }: Rollout): Rollout | undefined {
  try {
    return ROLLOUTS.shape.fit(
      JSON.parse(metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'] ?? ''),
    );
  } catch {
    return undefined;
  }
}

/** The replica count in the manifest that is applied, and how that is known. */
function declarationOf(rollout: Rollout): { replicas: number; source?: string } | undefined {
  const applied = lastAppliedOf(rollout);
  const replicas = (applied ?? rollout).spec?.replicas;
  if (replicas === undefined) return undefined;
  if (applied) return { replicas, source: 'It is in the last-applied configuration' };
  if (!isLive(rollout)) return { replicas };
  const isApplier = (name: string): boolean =>
    !!syncToolOfManager(name) ||
    !!rollout.metadata.managedFields?.some(({ manager, operation }) => manager === name && operation === 'Apply');
  const writer = writersOf(rollout, 'spec', 'replicas').find(
    ({ manager, subresource }) => !subresource && isApplier(manager),
  );
  return writer && { replicas, source: `${writer.manager} owns the field` };
}

function fixFor(rollout: Rollout): Fix {
  if (!isLive(rollout)) return { summary: 'Leave spec.replicas out of the manifest.' };
  const caveat = 'Removing it from the manifest alone drops the Rollout to 1 pod once.';
  return syncToolOf(rollout) === 'Argo CD'
    ? { summary: `Have the Application ignore spec.replicas, then remove it from Git. ${caveat}`, snippet: IGNORE_RULE }
    : { summary: `Have the sync ignore spec.replicas, then remove it from the manifest. ${caveat}` };
}

export const replicasSetTwice: Check = {
  id: 'replicas-set-twice',
  doc: {
    title: 'Git and an autoscaler both set the replicas',
    fault:
      'A HorizontalPodAutoscaler targets the Rollout, and its manifest also sets `spec.replicas`. Each sync resets the count, and pods are lost until the autoscaler scales back up.',
    remedy:
      'Have the sync ignore the field, then remove it from the manifest. Removing it first scales the Rollout to 1 once.',
    sound: 'Only the autoscaler writes the field.',
  },
  judgesManifests: true,
  *run(subject) {
    const { rollout, snapshot } = subject;
    const declared = declarationOf(rollout);
    // An autoscaler leaves a target at 0 alone.
    if (!declared?.replicas) return;
    const read = autoscalerOf(snapshot, rollout);
    if (read.state === 'unread' && read.cause !== 'not-in-files') yield read;
    const autoscaler = known(read);
    if (!autoscaler) return;
    const events = isLive(autoscaler) ? knownAll(subject.eventsOf(autoscaler)) : [];
    const rescales = sum(
      events.filter(({ reason }) => reason === 'SuccessfulRescale'),
      (event) => event.count ?? 1,
    );
    const now = rollout.spec?.replicas;
    yield {
      severity: 'warning',
      object: subject.ref,
      field: 'spec.replicas',
      related: [refOf(autoscaler)],
      summary: `Rollout/${subject.name} has replicas: ${declared.replicas} in its manifest, and ${refLabel(autoscaler)} sets them too`,
      evidence: lines(
        declared.source &&
          `${declared.source}, so each sync resets the count${now === declared.replicas ? '' : ` from ${now} to ${declared.replicas}`}.`,
        rescales > 1 && `The autoscaler has rescaled it ${count(rescales, 'time')} lately.`,
      ),
      fix: fixFor(rollout),
    };
  },
};
