import { recording } from '../../support/recordings.js';

export const INSTANCE = 'argo-rollouts.argoproj.io/controller-instance-id';
export const ACCOUNT = 'system:serviceaccount:delivery:rollouts';

/** A small controller as a chart would install it: a Deployment, its pod and its Lease. */
export function addController(
  scene,
  { name = 'cd-rollouts', namespace = 'delivery', args = [], lock = '', age = 3600 } = {},
) {
  const labels = { 'app.kubernetes.io/component': 'rollouts-controller', 'app.kubernetes.io/instance': name };
  const spec = {
    serviceAccountName: 'rollouts',
    containers: [{ name: 'argo-rollouts', image: 'registry.example/argo-rollouts:v1.8.3', args }],
  };
  const deployment = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace, labels, uid: name },
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    status: { availableReplicas: 1 },
  };
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${name}-5d8f7c6b9-x2x2x`, namespace, labels, creationTimestamp: scene.ago(age) },
    spec,
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  };
  const lease = {
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    metadata: { name: `argo-rollouts-controller-lock${lock}`, namespace },
    spec: { holderIdentity: `${pod.metadata.name}_1f`, leaseDurationSeconds: 15, renewTime: scene.ago(1) },
  };
  scene.add(deployment, pod, lease);
  return { deployment, pod, lease };
}

export const settled = () => recording('stuck/canary-healthy-after-many-revisions');
/** Its spec is a generation ahead of its status. */
export const edited = () => recording('stuck/controller-scaled-to-zero');
/** It has no status. */
export const untouched = () => recording('stuck/controller-watches-another-namespace');
/** An update began a minute ago, and its ReplicaSet was never scaled. */
export const halted = () => recording('stuck/controller-may-not-update-replicasets');

export function logLine(scene, secondsAgo, level, message, about = true) {
  const keys = about ? ` namespace=${scene.info.namespace} rollout=${scene.info.rollout}` : '';
  return `time="${scene.ago(secondsAgo)}" level=${level} msg=${JSON.stringify(message)}${keys}\n`;
}

/** One pass at each of these many seconds ago, each ending in `error` if there is one. */
export function passes(scene, times, error = undefined) {
  const pass = (ago) =>
    logLine(scene, ago, 'info', 'Started syncing rollout') +
    logLine(scene, ago, 'info', 'Reconciliation completed') +
    (error ? logLine(scene, ago, 'error', `rollout syncHandler error: ${error}`) : '');
  return times.map(pass).join('');
}

export function prose({ summary, evidence, fix }) {
  return JSON.stringify([summary, evidence, fix]);
}
