import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, ROOT, scratchFile, start } from '../support/cli.js';
import { recording } from '../support/recordings.js';

const doctor = (scene, ...flags) => cli(['doctor', ...scene.flags(), ...flags]);
const reportOf = async (scene, ...flags) =>
  JSON.parse((await doctor(scene, '-o', 'json', ...flags)).stdout).rollouts[0];
const FAULTY = 'founding/ping-pong-stable-selects-canary';
const AT_RISK = 'founding/ping-pong-unpinned-idle';

test.each(readdirSync(join(ROOT, 'examples')))('explains examples/%s', async (file) => {
  const { stdout, stderr } = await cli(['doctor', '-f', `examples/${file}`, '--context', 'eu']);
  expect(stderr).toBe('');
  await expect(stdout).toMatchFileSnapshot(`../golden/doctor/${file.replace('.yaml', '.txt')}`);
});

describe('the exit code', () => {
  test.each([
    [FAULTY, [], 1],
    [FAULTY, ['-o', 'json'], 1],
    [FAULTY, ['--fail-on', 'never'], 0],
    [AT_RISK, [], 0],
    [AT_RISK, ['--fail-on', 'warning'], 1],
    [AT_RISK, ['--fail-on', 'warning', '--ignore', 'service-not-pinned'], 0],
    ['stuck/canary-aborted-by-hand', [], 0],
    ['stuck/canary-aborted-by-hand', ['--fail-on', 'info'], 1],
    [FAULTY, ['nobody'], 2],
    [FAULTY, ['--no-such-flag'], 2],
    [FAULTY, ['--ignore', 'service-not-pined'], 2],
    [FAULTY, ['-l', 'team=none'], 2],
    [FAULTY, ['shop', '-A'], 2],
  ])('of %s with %j is %i', async (name, flags, code) =>
    expect((await doctor(recording(name), ...flags)).code).toBe(code),
  );
});

test('a dump of the Rollout alone raises nothing, and earns no good verdict', async () => {
  const scene = recording('founding/ping-pong-second-update');
  scene.objects = [scene.rollout];
  const report = await reportOf(scene);
  expect(report).toMatchObject({ verdict: 'unknown', findings: [] });
  expect(report.skipped).toContainEqual(expect.objectContaining({ what: 'services', cause: 'not-in-files' }));
  expect((await doctor(scene)).code).toBe(2);
});

test('a manifest is undeployed', async () => {
  const scene = recording('stuck/blue-green-healthy');
  const { apiVersion, kind, spec } = scene.rollout;
  scene.objects = [{ apiVersion, kind, metadata: { name: 'shop' }, spec }];
  expect(await reportOf(scene)).toMatchObject({ verdict: 'undeployed', findings: [] });
});

test('a Degraded Rollout is not called healthy when the checks that explain it are ignored', async () => {
  const scene = recording('stuck/canary-crash-loops-past-deadline');
  const ids = JSON.parse((await cli(['explain', '-o', 'json'])).stdout).checks.flatMap(({ id, commands }) =>
    commands.includes('doctor') ? id : [],
  );
  expect(await reportOf(scene, '--ignore', ids.join())).toMatchObject({ verdict: 'unknown' });
});

test('a symptom follows its cause, and points to it', async () => {
  const [cause, symptom] = (await reportOf(recording('stuck/canary-crash-loops-past-deadline'))).findings;
  expect(cause.causedBy).toBeNull();
  expect(symptom).toMatchObject({ id: 'deadline-exceeded', causedBy: cause.key });
});

test('many Rollouts are triaged, worst first', async () => {
  const names = [
    'stuck/blue-green-healthy',
    AT_RISK,
    'stuck/canary-image-cannot-be-pulled',
    FAULTY,
    'stuck/canary-waits-for-promotion',
  ];
  const objects = names.flatMap((name) => recording(name).objects);
  const { stdout, code } = await cli(['doctor', '-f', '-'], { input: JSON.stringify(objects) });
  expect(code).toBe(1);
  await expect(stdout).toMatchFileSnapshot('../golden/doctor/triage.txt');
});

test('a suggested command reaches the shell as the words that were meant', async () => {
  const context = `eu'; echo $(id) "x" \\`;
  const { findings } = await reportOf(recording(FAULTY), '--context', context);
  const script = scratchFile('paste.sh', `kubectl() { printf '%s\\n' "$@"; }\n${findings[0].fix.commands[0]}\n`);
  const words = (await start('sh', [script]).ended).stdout.trimEnd().split('\n');
  expect(words.slice(0, 2)).toEqual(['--context', context]);
  expect(JSON.parse(words.at(-1)).spec.selector).toHaveProperty('rollouts-pod-template-hash');
});
