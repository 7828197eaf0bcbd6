import { expect, test } from 'vitest';
import { only, stuck } from '../../support/stalls.js';

const ID = 'replicaset-orphaned';

function withOrphan(metadata = {}, replicas = 3) {
  const scene = stuck('blue-green-healthy');
  scene.rollout.metadata.creationTimestamp = scene.ago(86_400);
  const labels = { app: 'store', 'rollouts-pod-template-hash': 'abc' };
  return scene.add({
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name: 'shop-abc', uid: 'orphan', labels, ...metadata },
    spec: { replicas },
  });
}

test('finds a ReplicaSet that an edit of the selector left', async () => {
  expect((await only(withOrphan(), ID)).summary).toBe(
    'ReplicaSet/shop-abc runs 3 pods that the Rollout no longer controls',
  );
});

test("is silent on one with an owner, at 0, or a neighbour's", async () => {
  for (const scene of [
    withOrphan({ ownerReferences: [{ uid: 'other' }] }),
    withOrphan({}, 0),
    withOrphan({ name: 'shop-api-abc' }),
  ]) {
    expect(await scene.findings(ID)).toEqual([]);
  }
});
