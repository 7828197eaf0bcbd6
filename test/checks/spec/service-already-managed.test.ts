import { expect, test } from 'vitest';
import { blueGreen, fieldsFaulted, service } from '../../lint/manifests.js';
import { refused } from './scenes.js';

const ID = 'service-already-managed';

function managedBy(manager) {
  return refused(
    'spec.strategy.canary.stableService: Invalid value: "active": Service "active" is managed by another Rollout',
    (scene) => {
      const shared = service('active', { app: 'shop' });
      shared.metadata.annotations = { 'argo-rollouts.argoproj.io/managed-by-rollouts': manager };
      scene.add(shared).rollout.spec.strategy.canary.stableService = 'active';
    },
  );
}

test('offers to release the Service only if the other Rollout no longer uses it', async () => {
  const [leftOver] = await managedBy('web').findings(ID);
  expect(leftOver).toMatchObject({
    severity: 'error',
    fix: { steps: [{ kubectl: expect.arrayContaining(['annotate', 'active']) }] },
  });
  const [contested] = await managedBy('web').add(blueGreen({})).findings(ID);
  expect(contested.summary).toContain('Rollout/web');
  expect(contested.fix.steps).toBeUndefined();
});

test("the Rollout's own mark is sound", async () => {
  expect(await managedBy('shop').findings(ID)).toEqual([]);
});

test('two manifests name one Service, unless their namespaces differ', () => {
  const placed = (name, namespace) => ({ ...blueGreen({}), metadata: { name, namespace } });
  expect(fieldsFaulted(ID, placed('a', 'eu'), placed('b', 'eu'))).toEqual(['spec.strategy.blueGreen.activeService']);
  expect(fieldsFaulted(ID, placed('a', 'eu'), placed('b', 'us'))).toEqual([]);
});
