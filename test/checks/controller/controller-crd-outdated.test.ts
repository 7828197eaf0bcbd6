import { expect, test } from 'vitest';
import { passes, untouched } from './support.js';

const ID = 'controller-crd-outdated';
const definition = (subresources) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'rollouts.argoproj.io' },
  spec: { versions: [{ name: 'v1alpha1', subresources }] },
});

test('a CRD without the status subresource', async () => {
  expect(
    await untouched()
      .add(definition({ scale: {} }))
      .findings(ID),
  ).toMatchObject([{ impact: 'stuck' }]);
  expect(
    await untouched()
      .add(definition({ status: {} }))
      .findings(ID),
  ).toEqual([]);
});

test('the log is enough, but not when it is about an earlier Rollout of the same name', async () => {
  const scene = untouched();
  scene.log = passes(scene, [60], 'rollouts.argoproj.io "shop" not found');
  expect(await scene.findings(ID)).toHaveLength(1);
  scene.log = passes(scene, [200], 'rollouts.argoproj.io "shop" not found');
  expect(await scene.findings(ID)).toEqual([]);
});
