import type { Role } from './revisions.js';

/** How a status should strike the reader. An unready pod is `unready` even though its status says Running. */
export type Health = 'good' | 'busy' | 'unready' | 'failed' | 'error' | 'unknown' | 'pending' | 'paused' | 'idle';

/** A row of the tree. This is JSON output too, so each field is a promise. */
export interface TreeNode {
  kind: 'Rollout' | 'Revision' | 'ReplicaSet' | 'Pod' | 'Experiment' | 'AnalysisRun' | 'Job';
  name: string;
  status: string;
  health: Health | null;
  createdAt: string | null;
  /** Of a ReplicaSet. */
  roles?: Role[];
  scaleDownAt?: string;
  images?: string[];
  replicas?: { desired: number; current: number; available: number };
  /** Of a ReplicaSet that an Experiment made. */
  experimentTemplate?: string;
  /** Of a Pod. */
  containers?: { ready: number; total: number; restarts: number };
  /** Of an AnalysisRun. */
  measurements?: { successful: number; failed: number; inconclusive: number; error: number };
  children: TreeNode[];
}

const HEALTH_OF_PHASE = new Map<string, Health>([
  ['Healthy', 'good'],
  ['Successful', 'good'],
  ['Progressing', 'busy'],
  ['Running', 'busy'],
  ['Degraded', 'failed'],
  ['ReplicaFailure', 'failed'],
  ['Failed', 'failed'],
  ['Error', 'error'],
  ['InvalidSpec', 'error'],
  ['Unknown', 'unknown'],
  ['Inconclusive', 'unknown'],
  ['Pending', 'pending'],
  ['Paused', 'paused'],
  ['ScaledDown', 'idle'],
]);

/** For the phase of anything but a pod. */
export function healthOfPhase(phase: string | undefined): Health | null {
  return HEALTH_OF_PHASE.get(phase ?? '') ?? null;
}

export function healthOfPod(status: string, ready: boolean): Health {
  if (status === 'Running') return ready ? 'good' : 'unready';
  const word = status.replace(/^Init:/, '');
  if (word === 'Completed') return 'good';
  if (/^(\d+\/\d+|Pending|Terminating|ContainerCreating|PodInitializing)$/.test(word)) return 'busy';
  if (/Error$|^Err|^(ImagePullBackOff|RegistryUnavailable)$/.test(word)) return 'error';
  if (word === 'NotReady') return 'unready';
  return word === '' || word.endsWith('Unknown') ? 'unknown' : 'failed';
}
