import { expect, test } from 'vitest';
import { conditionOf, newReplicaSet, only, stuck } from '../../support/stalls.js';

const ID = 'replicaset-creation-refused';

function refused(nameIn) {
  const scene = stuck('blue-green-healthy');
  const message = `Failed to create new replica set "${nameIn(scene)}": exceeded quota: objects`;
  Object.assign(conditionOf(scene.rollout, 'Progressing'), { reason: 'ReplicaSetCreateError', message });
  return scene;
}

test('quotes the refusal', async () => {
  expect(
    (
      await only(
        refused(() => 'shop-next'),
        ID,
      )
    ).evidence,
  ).toEqual(['exceeded quota: objects']);
});

test('is silent once the ReplicaSet exists', async () => {
  expect(await refused((scene) => newReplicaSet(scene).metadata.name).findings(ID)).toEqual([]);
});
