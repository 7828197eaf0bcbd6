import { expect, test } from 'vitest';
import { alarms, containerOf, newPods, only, stuck } from '../../support/stalls.js';

const ID = 'pod-out-of-memory';

test('names the limit, and is not also a crash', async () => {
  const scene = stuck('canary-runs-out-of-memory');
  expect((await only(scene, ID)).summary).toContain('container shop (limit 64Mi)');
  expect(await alarms(scene)).toEqual([ID]);
});

test('is silent on a container that was killed once and runs well', async () => {
  const scene = stuck('canary-waits-for-promotion');
  const terminated = { reason: 'OOMKilled', exitCode: 137, startedAt: scene.ago(20), finishedAt: scene.ago(10) };
  Object.assign(containerOf(newPods(scene)[0]), { restartCount: 1, lastState: { terminated } });
  expect(await alarms(scene)).toEqual([]);
});
