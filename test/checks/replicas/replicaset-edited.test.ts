import { expect, test } from 'vitest';
import { newPods, only, stuck } from '../../support/stalls.js';

const ID = 'replicaset-edited';

test('names both images', async () => {
  expect((await only(stuck('replicaset-edited-in-place'), ID)).summary).toMatch(
    /shop:v2, but 4 of its 4 pods run \S+shop:v1/,
  );
});

test.each([
  'mirror.example:5000/team/shop:v2',
  'registry.example/shop:v2@sha256:ab',
  'registry.example/shop@sha256:ab',
])('is silent when a webhook made it %s', async (image) => {
  const scene = stuck('replicaset-edited-in-place');
  for (const pod of newPods(scene)) pod.spec.containers[0].image = image;
  expect(await scene.findings(ID)).toEqual([]);
});
