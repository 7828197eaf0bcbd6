import { expect, test } from 'vitest';
import { alarms, only, stuck } from '../../support/stalls.js';

const ID = 'replicaset-lingers';

const delayed = () => stuck('blue-green-old-pods-within-delay');

test('fires when the deadline is long past', async () => {
  expect((await only(delayed().later(3600), ID)).text).toContain('scale-down-deadline passed');
});

test('fires when the deadline is blank', async () => {
  const scene = delayed().later(300);
  for (const { metadata } of scene.all('ReplicaSet')) metadata.annotations['scale-down-deadline'] = '';
  expect((await only(scene, ID)).text).toContain('no time is set');
});

test('is silent within the delay', async () => {
  expect(await alarms(delayed().later(300))).toEqual([]);
});
