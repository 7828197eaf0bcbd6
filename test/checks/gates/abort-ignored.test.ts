import { expect, test } from 'vitest';
import { alarms, stuck } from '../../support/stalls.js';

const ID = 'abort-ignored';

test('follows the crash that keeps the promotion from finishing', async () => {
  expect(await alarms(stuck('abort-ignored-after-full-promotion'))).toEqual(['pod-crash-loop', ID]);
});

test('is silent while the pods of a full promotion come up', async () => {
  const scene = stuck('canary-within-min-ready-seconds');
  scene.rollout.status.promoteFull = true;
  expect(await alarms(scene)).toEqual([]);
});
