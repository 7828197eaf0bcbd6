/** A settled Rollout with no ReplicaSets: enough for tests of the connection. */
export function bareRollout(name, status = {}) {
  const labels = { app: name };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Rollout',
    metadata: { name, annotations: { 'rollout.argoproj.io/revision': '1' } },
    spec: {
      replicas: 0,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: 'app', image: 'shop:1' }] } },
      strategy: { canary: { steps: [{ setWeight: 20 }, { pause: {} }] } },
    },
    status: {
      phase: 'Healthy',
      observedGeneration: '1',
      currentPodHash: 'aaa',
      stableRS: 'aaa',
      currentStepIndex: 2,
      ...status,
    },
  };
}

export function service(name, labels = {}) {
  return { apiVersion: 'v1', kind: 'Service', metadata: { name, labels }, spec: { clusterIP: 'None' } };
}
