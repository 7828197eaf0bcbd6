import { expect, test } from 'vitest';
import { recording } from '../../support/recordings.js';
import { halted, passes } from './support.js';

const ID = 'controller-error-repeats';
const WEBHOOK = 'admission webhook "policy.example" denied the request: no scaling on Fridays';

test.each([
  ['one that repeats', (scene) => passes(scene, [25, 15, 5], WEBHOOK), /no scaling on Fridays/],
  [
    'one whose numbers vary',
    (scene) => [25, 15, 5].map((ago) => passes(scene, [ago], `read tcp :40${ago}: reset`)).join(''),
    /reset/,
  ],
  [
    'one with a conflict in between',
    (scene) => passes(scene, [35, 25, 15], WEBHOOK) + passes(scene, [5], 'the object has been modified'),
    /Fridays/,
  ],
  [
    '"not found", which is not retried',
    (scene) => passes(scene, [60], 'widgets.example.io "shop" not found'),
    /widgets/,
  ],
])('reports %s', async (_, log, words) => {
  const scene = halted();
  scene.log = log(scene);
  const [first] = (await scene.diagnose()).findings;
  expect(first).toMatchObject({ id: ID, impact: 'stuck' });
  expect(first.summary).toMatch(words);
});

test.each([
  ['an error followed by a sound pass', (scene) => passes(scene, [35, 25, 15], WEBHOOK) + passes(scene, [5])],
  ['an error that stopped minutes ago', (scene) => passes(scene.later(300), [325, 315, 305], WEBHOOK)],
  ['a burst of quick retries', (scene) => passes(scene, [2, 2, 2, 1], WEBHOOK)],
  ['conflicts', (scene) => passes(scene, [25, 15, 5], 'the object has been modified; please apply your changes')],
  ['a delayed switch', (scene) => passes(scene, [25, 15, 5], 'delaying destination rule switch: not fully available')],
  [
    "a neighbour's error",
    (scene) => passes(scene, [25, 15, 5], WEBHOOK).replaceAll('rollout=shop', 'rollout=shop-api'),
  ],
])('is silent on %s', async (_, log) => {
  const scene = halted();
  scene.log = log(scene);
  expect(await scene.findings(ID)).toEqual([]);
});

test('is silent when another check has named the cause', async () => {
  const scene = recording('founding/ephemeral-label-blocks-update');
  scene.log = passes(scene, [25, 15, 5], 'failed to sync ephemeral metadata');
  expect(await scene.findings(ID)).toEqual([]);
});

test('reads JSON lines with a prefix and a timestamp', async () => {
  const scene = halted();
  const { namespace, rollout } = scene.info;
  const entry = (ago) => ({
    level: 'error',
    msg: 'rollout syncHandler error: no rollout=x',
    namespace,
    rollout,
    time: scene.ago(ago),
  });
  scene.log = [25, 15, 5].map((ago) => `[pod/a/b] ${scene.ago(ago)} ${JSON.stringify(entry(ago))}\n`).join('');
  expect(await scene.findings(ID)).toHaveLength(1);
});
