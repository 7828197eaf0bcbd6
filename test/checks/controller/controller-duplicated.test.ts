import { expect, test } from 'vitest';
import { addController, halted, passes, settled } from './support.js';

const ID = 'controller-duplicated';

test.each([
  [{ namespace: 'other' }, 1],
  [{ name: 'standby' }, 0],
  [{ namespace: 'other', args: ['--namespaced'] }, 0],
])('a second controller with %j', async (second, found) => {
  const scene = settled();
  addController(scene);
  addController(scene, second);
  expect(await scene.findings(ID)).toHaveLength(found);
});

test.each([
  [['--leader-elect=false'], 1],
  [[], 0],
])('two pods with %j', async (args, found) => {
  const scene = settled();
  const { deployment } = addController(scene, { args });
  deployment.spec.replicas = 2;
  deployment.status.availableReplicas = 2;
  expect(await scene.findings(ID)).toHaveLength(found);
});

test.each([
  ['abab', 1],
  ['aabb', 0],
])('passes by pods %s', async (turns, found) => {
  const scene = halted();
  addController(scene);
  const pass = (pod, index) => passes(scene, [40 - index]).replace(/^time/gm, `[pod/${pod}/argo-rollouts] time`);
  scene.log = [...turns].map(pass).join('');
  expect(await scene.findings(ID)).toHaveLength(found);
});
