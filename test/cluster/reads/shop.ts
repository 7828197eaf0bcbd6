import { admin, sandbox } from '../support/cluster.js';

const REVISION = 'rollout.argoproj.io/revision';
const SINCE = '2026-01-01T00:00:00Z';
const STEPS = [{ setWeight: 20 }, { pause: {} }, { setWeight: 60 }, { pause: { duration: '10m' } }];
const COUNTS = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
const UNPAUSED = { pauseConditions: null, controllerPause: null };

export const template = (tag) => ({
  metadata: { labels: { app: 'shop' } },
  spec: { containers: [{ name: 'app', image: `shop:${tag}` }] },
});

export const healthy = (hash) => ({
  ...{ phase: 'Healthy', message: null, currentPodHash: hash, stableRS: hash, currentStepIndex: 4 },
  ...COUNTS,
  ...UNPAUSED,
});

export const progressing = (currentStepIndex, message = `at ${currentStepIndex}`) => ({
  ...{ phase: 'Progressing', message, currentStepIndex },
  ...UNPAUSED,
});

export const paused = (currentStepIndex, reason = 'CanaryPauseStep', startTime = SINCE) => ({
  ...{ phase: 'Paused', message: reason, currentStepIndex, controllerPause: true },
  pauseConditions: [{ reason, startTime }],
});

/** A canary at revision 2 over the stable `h1`, for a test that plays the controller. */
export async function createRollout(box, status, { name = 'shop', labels = {}, spec = {} } = {}) {
  const object = await box.create({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Rollout',
    metadata: { name, labels, annotations: { [REVISION]: '2' } },
    spec: {
      ...{ replicas: 2, selector: { matchLabels: { app: 'shop' } }, template: template(2) },
      strategy: { canary: { steps: STEPS } },
      ...spec,
    },
    status: { observedGeneration: '1', currentPodHash: 'h2', stableRS: 'h1', ...COUNTS, ...status },
  });
  const setStatus = (fields) => admin.setStatus(object, fields);
  return {
    object,
    setStatus,
    edit: (spec) => admin.patch(object, { spec }),
    /** Numbers the present spec, and then writes its status. */
    async observe(revision, fields) {
      const { metadata } = await admin.patch(object, { metadata: { annotations: { [REVISION]: String(revision) } } });
      await setStatus({ observedGeneration: String(metadata.generation), ...fields });
    },
  };
}

export async function shop(status, options = {}) {
  const box = await sandbox();
  return { box, ...(await createRollout(box, status, options)) };
}

export function createDeployment(box, name) {
  const spec = { replicas: 0, selector: { matchLabels: { app: 'shop' } }, template: template(2) };
  return box.create({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec });
}

export const referringTo = (name) => ({
  template: undefined,
  workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name },
});

export const lastLine = (text) => text.trimEnd().split('\n').at(-1);
