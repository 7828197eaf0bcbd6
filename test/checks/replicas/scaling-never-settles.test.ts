import { expect, test } from 'vitest';
import { alarms, controllerIsDown, idleCanary, only, stableReplicaSet } from '../../support/stalls.js';

const ID = 'scaling-never-settles';

function scaled() {
  const scene = idleCanary();
  stableReplicaSet(scene).metadata.annotations['rollout.argoproj.io/desired-replicas'] = '3';
  return scene;
}

test('offers to set the annotation', async () => {
  expect((await only(scaled(), ID)).fix.steps[0].patch.body).toEqual({
    metadata: { annotations: { 'rollout.argoproj.io/desired-replicas': '4' } },
  });
});

test('is silent seconds after a change', async () => {
  const scene = scaled();
  scene.rollout.metadata.managedFields.push({ manager: 'kubectl', time: scene.ago(2) });
  expect(await alarms(scene)).toEqual([]);
});

test('does not blame the annotation when the controller is down', async () => {
  expect(await alarms(controllerIsDown(scaled()))).toEqual(['controller-not-running']);
});
