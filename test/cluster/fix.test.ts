import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder, start } from '../support/cli.js';
import { admin, sandbox, until } from './support/cluster.js';
import { TEST_PATH } from './support/control-plane.js';

const HASH = 'rollouts-pod-template-hash';
const NOTE = 'rollout.argoproj.io/ephemeral-metadata';
const PING_PONG = 'founding/ping-pong-stable-selects-canary';
const BLOCKED = 'founding/ephemeral-label-blocks-update';
const FIX = ['doctor', 'shop', '--fix'];

async function seeded(name) {
  const box = await sandbox();
  const { rollout, objects } = await box.seed(name);
  const pong = objects.find(({ kind, metadata }) => kind === 'Service' && metadata.name === 'pong');
  const pin = async () => (await admin.get(pong)).spec.selector[HASH];
  const versions = () => Promise.all(objects.map(async (object) => (await admin.get(object)).metadata.resourceVersion));
  return { box, rollout, pong, pin, versions };
}

/** Pastes the first reversal that was printed into a shell. */
function reverse(box, output) {
  const env = { PATH: TEST_PATH, KUBECONFIG: box.kubeconfig, HOME: scratchFolder() };
  return start('sh', ['-c', /To reverse: (.*)/.exec(output)[1]], { env }).ended;
}

/** Runs --fix in a real terminal, up to its question. */
async function atPrompt(box) {
  const folder = scratchFolder();
  const env = { PATH: TEST_PATH, HOME: folder, KUBECONFIG: box.kubeconfig, LANG: 'C.UTF-8' };
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', join(folder, 'tmux'), '-f', '/dev/null', ...args], { env, encoding: 'utf8' });
  tmux(
    'new-session',
    '-d',
    '-x',
    '200',
    '-y',
    '100',
    'sh',
    '-c',
    `kubectl rollouts ${FIX.join(' ')}; echo "exit $?"; read _`,
  );
  onTestFinished(() => void tmux('kill-server'));
  const shows = (pattern) =>
    until(
      () => tmux('capture-pane', '-pJ').match(pattern)?.input,
      () => tmux('capture-pane', '-pJ'),
    );
  await shows(/\[y\/N\]/);
  return (...keys) => {
    tmux('send-keys', ...keys);
    return shows(/exit \d/);
  };
}

test('--yes pins the Service, reports what is true afterwards, and prints a reversal that works', async () => {
  const { box, rollout, pin } = await seeded(PING_PONG);
  const { stdout, stderr, code } = await box.run([...FIX, '--yes', '-o', 'json']);
  expect(stderr).toMatch(/misrouted.*36%.*\nContext: test/);
  expect(stderr).toMatch(new RegExp(`\\+ +${HASH}: ${rollout.status.stableRS}`));
  expect(JSON.parse(stdout).rollouts[0]).toMatchObject({ verdict: 'waiting', traffic: [{ effective: 20 }] });
  expect(code).toBe(0);
  expect(await pin()).toBe(rollout.status.stableRS);
  expect((await box.run([...FIX, '--yes'])).stdout).toMatch(/^Nothing to fix/);

  await reverse(box, stderr);
  expect(await pin()).toBeUndefined();
});

test.each([
  [[], /no terminal/],
  [['--dry-run', '--yes'], /Rollout\/shop patched \(dry run\)/],
  [['--dry-run=server'], /Rollout\/shop patched \(server dry run\)/],
])('with %j and no terminal, nothing changes', async (flags, words) => {
  const { box, versions } = await seeded(BLOCKED);
  const before = await versions();
  const { stdout, code } = await box.run([...FIX, ...flags], { input: 'y\n' });
  expect(stdout).toMatch(words);
  expect(code).toBe(1);
  expect(await versions()).toEqual(before);
});

test('a repair that stops half-way says what was done, and a second run finishes it', async () => {
  const { box, rollout } = await seeded(BLOCKED);
  const limited = await box.as([
    { apiGroups: ['apps'], resources: ['replicasets'], verbs: ['patch'] },
    { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
  ]);
  const first = await limited.run([...FIX, '--yes']);
  expect(first.stdout).toMatch(/ReplicaSet\/shop-\w+ patched/);
  expect(first.stderr).toMatch(/Stopped after \d of \d patches: .*\n(.*\n)*Left: Rollout\/shop/);
  expect(first.code).toBe(1);
  for (const { metadata } of await admin.list('apps/v1', 'ReplicaSet', box.namespace)) {
    expect(metadata.annotations[NOTE] ?? '').not.toMatch(/"app"/);
  }

  const second = await box.run([...FIX, '--yes', '--ignore', 'stalled']);
  expect(second.stdout).toMatch(/Rollout\/shop patched/);
  expect(second.stdout).not.toMatch(/ReplicaSet\/shop-\w+ patched/);
  expect((await admin.get(rollout)).spec.strategy.canary.canaryMetadata.labels).not.toHaveProperty('app');
});

test('it warns when a sync tool applies the object, and says what to change in Git', async () => {
  const { box, rollout } = await seeded(BLOCKED);
  const { spec } = await admin.get(rollout);
  const manifest = { apiVersion: rollout.apiVersion, kind: 'Rollout', metadata: { name: 'shop' }, spec };
  await admin.send(
    'PATCH',
    `${await admin.pathOf(rollout)}?fieldManager=kustomize-controller`,
    manifest,
    'application/apply-patch+yaml',
  );
  const { stdout } = await box.run([...FIX, '--dry-run']);
  expect(stdout.match(/Warning: .*/g)).toEqual([
    'Warning: Flux owns this field, and its next sync will undo the patch.',
  ]);
  expect(stdout).toMatch(/In Git.*spec\.strategy\.canary\.canaryMetadata\.labels\.app/);
  expect(stdout).not.toContain('Not final');
  expect((await box.run([...FIX, '--yes', '--ignore', 'stalled'])).stdout).toMatch(/Not final: .*Flux may bring/);
});

test('what takes judgement stays advice', async () => {
  const { box, versions } = await seeded('stuck/active-service-missing');
  const before = await versions();
  expect(await box.run([...FIX, '--yes'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Nothing was changed/),
  });
  expect(await versions()).toEqual(before);
});

test.each([['--yes'], ['--dry-run']])('%s without --fix is a usage error', async (flag) => {
  const { stderr, code } = await (await sandbox()).run(['doctor', 'shop', flag]);
  expect(stderr).toContain(`${flag} needs --fix`);
  expect(code).toBe(2);
});

test.each([
  [['y', 'Enter'], true],
  [['Enter'], false],
  [['C-c'], false],
])('in a terminal, %j', async (keys, applied) => {
  const { box, rollout, pin } = await seeded(PING_PONG);
  const answer = await atPrompt(box);
  expect(await answer(...keys)).toMatch(applied ? /exit 0/ : /Not applied[\s\S]*exit 1/);
  expect(await pin()).toBe(applied ? rollout.status.stableRS : undefined);
});

test.each([
  [
    'the Rollout is promoted',
    ({ rollout }) => admin.setStatus(rollout, { stableRS: rollout.status.currentPodHash }),
    undefined,
  ],
  [
    'someone edits the selector',
    ({ pong }) => admin.patch(pong, { spec: { selector: { [HASH]: 'theirs' } } }),
    'theirs',
  ],
])('nothing is sent if %s while the question is open', async (_, interfere, expected) => {
  const scene = await seeded(PING_PONG);
  const answer = await atPrompt(scene.box);
  await interfere(scene);
  expect(await answer('y', 'Enter')).toMatch(/changed since the diagnosis/);
  expect(await scene.pin()).toBe(expected);
});

test('it puts back a header path, and the reversal takes out only that path', async () => {
  const { box } = await seeded('founding/alb-header-path-reverted');
  const rules = async () => (await admin.list('networking.k8s.io/v1', 'Ingress', box.namespace))[0].spec.rules;
  const before = await rules();
  const { stdout } = await box.run([...FIX, '--yes']);
  expect((await rules())[0].http.paths[0].backend.service.name).toBe('canary-header');
  expect((await reverse(box, stdout)).code).toBe(0);
  expect((await reverse(box, stdout)).code).toBe(1);
  expect(await rules()).toEqual(before);
});
