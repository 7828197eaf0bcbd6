import { expect, test } from 'vitest';
import { containerOf, newPods, only, stuck } from '../../support/stalls.js';

const ID = 'pod-flapping';

const flapping = () => stuck('canary-restarts-keep-resetting-deadline');

test('is an error once the update has waited for the pod past the deadline, and a warning before', async () => {
  const scene = flapping();
  expect(await only(scene, ID)).toMatchObject({
    impact: 'stuck',
    text: expect.stringContaining('6 restarts, the last run lasted 8s'),
  });
  scene.rollout.spec.progressDeadlineSeconds = 600;
  expect((await only(scene, ID)).severity).toBe('warning');
});

test('is silent once the container has outlived its crashes', async () => {
  expect(await flapping().later(120).findings(ID)).toEqual([]);
});

test('is silent on restarts that are far apart', async () => {
  const scene = flapping();
  containerOf(newPods(scene)[0]).lastState.terminated.startedAt = scene.ago(86_400);
  expect(await scene.findings(ID)).toEqual([]);
});
