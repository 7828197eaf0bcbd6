import { expect, test } from 'vitest';
import { newReplicaSet, only, stableReplicaSet, stuck } from '../../support/stalls.js';

const ID = 'template-unchanged';

test('explains an update in which only the hash differs, and no other', async () => {
  const scene = stuck('canary-waits-for-promotion');
  expect(await scene.findings(ID)).toEqual([]);
  newReplicaSet(scene).spec.template.spec = stableReplicaSet(scene).spec.template.spec;
  expect((await only(scene, ID)).severity).toBe('info');
});
