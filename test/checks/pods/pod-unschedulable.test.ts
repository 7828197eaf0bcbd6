import { expect, test } from 'vitest';
import { conditionOf, only, stuck, verdictOf } from '../../support/stalls.js';

const ID = 'pod-unschedulable';

test('names the resource and the request', async () => {
  expect(await only(stuck('canary-fits-on-no-node'), ID)).toMatchObject({
    impact: 'stuck',
    text: expect.stringContaining('requests cpu 64'),
  });
});

test('is only named within the deadline', async () => {
  const scene = stuck('canary-fits-on-no-node');
  scene.rollout.spec.progressDeadlineSeconds = 600;
  scene.rollout.status.phase = 'Progressing';
  conditionOf(scene.rollout, 'Progressing').reason = 'ReplicaSetUpdated';
  expect([(await only(scene, ID)).severity, await verdictOf(scene)]).toEqual(['info', 'progressing']);
});
