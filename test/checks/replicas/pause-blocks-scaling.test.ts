import { expect, test } from 'vitest';
import { alarms, only, stuck } from '../../support/stalls.js';

const ID = 'pause-blocks-scaling';

const paused = () => stuck('manual-pause-ignores-autoscaler');

test('gives both counts, and names the autoscaler', async () => {
  expect((await only(paused(), ID)).text).toMatch(
    /8 replicas, but a manual pause keeps it at 4\nHorizontalPodAutoscaler\/shop/,
  );
});

test('fires during an inconclusive pause', async () => {
  const scene = stuck('analysis-value-between-pass-and-fail');
  scene.rollout.spec.replicas = 9;
  expect(await alarms(scene)).toEqual(['analysis-inconclusive', ID]);
});

test('is silent when the count has not changed, and at a pause step', async () => {
  expect(await alarms(stuck('canary-paused-by-hand'))).toEqual([]);
  const scene = paused();
  scene.rollout.spec.paused = false;
  expect(await scene.findings(ID)).toEqual([]);
});
