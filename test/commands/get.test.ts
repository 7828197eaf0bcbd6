import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { recording } from '../support/recordings.js';

const get = (scene, ...args) => cli(['get', ...(args.length > 0 ? args : ['shop']), ...scene.flags()]);
const podRows = ({ stdout }) => stdout.split('\n').filter((line) => line.includes('□'));

test.each([
  'founding/ping-pong-stable-selects-canary',
  'stuck/blue-green-old-pods-within-delay',
  'stuck/experiment-running',
  'stuck/analysis-jobs-passed',
  'stuck/referenced-deployment-drained',
  'stuck/canary-init-container-fails',
])('shows %s', async (name) => {
  const { stdout, stderr, code } = await get(recording(name));
  expect([stderr, code]).toEqual(['', 0]);
  await expect(stdout).toMatchFileSnapshot(`../golden/get/${name.split('/')[1]}.txt`);
});

test.each([
  ['rollout', 'shop'],
  ['ro', 'shop'],
  ['rollouts', 'shop'],
  ['rollout/shop'],
  ['rollout.argoproj.io/shop'],
  ['shop', '--watch=false'],
])('get %s … names the same Rollout', async (...words) => {
  const scene = recording('stuck/blue-green-healthy');
  expect(await get(scene, ...words)).toMatchObject({ code: 0, stdout: (await get(scene)).stdout });
});

test('an unready pod gets no tick', async () => {
  const rows = podRows(await get(recording('stuck/canary-never-passes-readiness')));
  expect(rows.filter((row) => row.includes('ready:0/1'))).toEqual([expect.stringContaining('◌ Running')]);
  expect(rows.filter((row) => row.includes('ready:1/1')).every((row) => row.includes('✔ Running'))).toBe(true);
});

test('sidecars count as in kubectl', async () => {
  const scene = recording('stuck/canary-healthy-after-many-revisions');
  const { spec, status } = scene.one('Pod');
  spec.initContainers.push({ name: 'mesh', restartPolicy: 'Always' });
  status.initContainerStatuses.push({
    name: 'mesh',
    ready: true,
    started: true,
    restartCount: 2,
    state: { running: {} },
  });
  expect(podRows(await get(scene))).toContainEqual(expect.stringMatching(/✔ Running.*ready:3\/3,restarts:2$/));
});

test('the Traffic line and the verdict appear only where something is off', async () => {
  const faulty = await get(recording('founding/ping-pong-stable-selects-canary'));
  expect(faulty.stdout).toMatch(/ActualWeight: +20\n +Traffic: +36% reaches revision 2 through Ingress\/shop/);
  expect(faulty.stdout).toContain('shop is misrouted');
  expect((await get(recording('founding/ping-pong-second-update'))).stdout).not.toMatch(/Traffic:|shop is/);
});

test('JSON and YAML hold the same', async () => {
  const scene = recording('stuck/analysis-jobs-passed');
  const json = JSON.parse((await get(scene, 'shop', '-o', 'json')).stdout);
  expect(json).toMatchObject({ name: 'shop', phase: 'Paused', verdict: 'waiting', tree: { kind: 'Rollout' } });
  expect(load((await get(scene, 'shop', '-o', 'yaml')).stdout)).toEqual(json);
});

test('a status that the controller has not caught up with is not shown as Healthy', async () => {
  const edited = recording('stuck/blue-green-healthy');
  edited.rollout.metadata.generation += 1;
  expect((await get(edited)).stdout).toMatch(/Progressing\nMessage: +waiting for rollout spec update to be observed\n/);
  const referring = recording('stuck/referenced-deployment-drained');
  referring.one('Deployment').metadata.generation += 1;
  expect((await get(referring)).stdout).toMatch(/Progressing\nMessage: .*for the reference workload\n/);
});

test('an unknown name suggests near ones', async () => {
  const { stderr, code } = await get(recording('stuck/blue-green-healthy'), 'shpo');
  expect(stderr).toMatch(/^Error: rollouts.argoproj.io "shpo" not found .*\nDid you mean "shop"\?\n$/);
  expect(code).toBe(1);
});

test('pods that the files lack are named, and the rest is shown', async () => {
  const { stdout } = await get(recording('stuck/blue-green-healthy').remove('Pod'));
  expect(stdout).toMatch(/ReplicaSet[\s\S]*Not shown: pods \(the files hold no pods\)/);
});

test.each([[[]], [['-o', 'json']], [['-o', 'yaml']]])('escape sequences stay text with flags %j', async (flags) => {
  const scene = recording('stuck/blue-green-healthy');
  scene.rollout.status.message = 'words \x1b]0;title\x07 \x9b1A \r';
  const { stdout } = await get(scene, 'shop', ...flags);
  expect(stdout).toContain('words');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('colour is off in a pipe, and NO_COLOR and --no-color outrank FORCE_COLOR', async () => {
  const args = ['get', 'shop', ...recording('stuck/blue-green-healthy').flags()];
  const coloured = async (env, ...flags) => (await cli([...args, ...flags], { env })).stdout.includes('\x1b[32m');
  const forced = { FORCE_COLOR: '1' };
  const runs = [coloured({}), coloured(forced), coloured({ ...forced, NO_COLOR: '1' }), coloured(forced, '--no-color')];
  expect(await Promise.all(runs)).toEqual([false, true, false, false]);
});
