import { expect, test } from 'vitest';
import { alarms, only, stuck } from '../../support/stalls.js';

const ID = 'pause-blocks-abort';

test('is stuck while the aborted canary keeps its pods', async () => {
  const scene = stuck('canary-paused-by-hand');
  Object.assign(scene.rollout.status, { abort: true, abortedAt: scene.ago(60), phase: 'Degraded' });
  expect(await only(scene, ID)).toMatchObject({ impact: 'stuck', fix: { steps: [{ rollouts: ['resume', 'shop'] }] } });
});

test('is silent when the abort was carried out before the pause', async () => {
  const scene = stuck('canary-aborted-by-hand');
  scene.rollout.spec.paused = true;
  expect(await alarms(scene)).toEqual([]);
});
