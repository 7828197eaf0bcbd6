import { loadAll } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { described } from '../../schemas/validate.js';
import { admin, sandbox, until } from '../support/cluster.js';
import { disconnect } from './shell.js';

const GATE = 'stuck/canary-waits-for-promotion';
const linesOf = (text) => text.trimEnd().split('\n');

async function watching(recorded, ...flags) {
  const box = await sandbox();
  const { rollout } = await box.seed(recorded);
  const run = box.start(['get', 'shop', '--watch', ...flags]);
  await run.prints('shop');
  return { box, rollout, run };
}

test('it prints one plain line for a change, and none for a write that changes nothing it shows', async () => {
  const { rollout, run } = await watching(GATE);
  await admin.patch(rollout, { metadata: { annotations: { note: 'unseen' } } });
  await admin.setStatus(rollout, { phase: 'Progressing', message: 'two\nlines \x1b[2J' });
  await run.prints('Progressing - two lines \\u001b[2J');
  run.child.kill('SIGINT');
  const { stdout, code } = await run.ended;
  expect(code).toBe(0);
  expect(linesOf(stdout)).toEqual([
    expect.stringMatching(/^\S+Z {2}shop {2}Paused - CanaryPauseStep \| revision 2, step 1\/\d+ \| traffic \d+%/),
    expect.stringContaining('Progressing - two'),
  ]);
});

test('--timeout-seconds ends it with 0, and the passing seconds print nothing', async () => {
  const { run } = await watching(GATE, '--timeout-seconds', '8');
  const { stdout, code } = await run.ended;
  expect([linesOf(stdout).length, code]).toEqual([1, 0]);
});

test('a timeout before anything could be read is a failure', async () => {
  const box = await (await sandbox()).proxied();
  box.proxy.intercept = () => {};
  const { stderr, code } = await box.run(['get', 'shop', '-w', '--timeout-seconds', '1']);
  expect([stderr, code]).toEqual(["Error: timed out before rollout 'shop' could be read\n", 1]);
});

test.each([
  ['rollout', 'stuck/experiment-running', 'Rollout'],
  ['experiment', 'stuck/experiment-running', 'Experiment'],
  ['analysisrun', 'stuck/experiment-running', 'AnalysisRun'],
])('-o json gives a described line for each change of a %s, down to its deletion', async (type, recorded, kind) => {
  const box = await sandbox();
  const object = (await box.seed(recorded)).objects.find((it) => it.kind === kind);
  const run = box.start(['get', type, object.metadata.name, '-w', '-o', 'json']);
  await run.prints('\n');
  await admin.setStatus(object, { message: 'news' });
  await run.prints('news');
  await admin.delete(object);
  const { stdout, stderr, code } = await run.ended;
  expect([stderr, code]).toEqual([`Error: ${type} '${object.metadata.name}' was deleted\n`, 1]);
  const lines = linesOf(stdout);
  expect(described('watch', lines.pop())).toMatchObject({ deleted: true, name: object.metadata.name });
  for (const { at, deleted, ...fields } of lines.map((line) => JSON.parse(line))) {
    const { namespace, name } = described(`get-${type}`, JSON.stringify(fields));
    expect(described('watch', JSON.stringify({ at, deleted, namespace, name })).deleted).toBe(false);
  }
  expect(JSON.parse(lines.at(-1)).message).toBe('news');
});

test('-o yaml gives a document for each change', async () => {
  const { rollout, run } = await watching(GATE, '-o', 'yaml');
  await admin.setStatus(rollout, { message: 'news' });
  await run.prints('news');
  run.child.kill('SIGTERM');
  expect(loadAll((await run.ended).stdout).map(({ message }) => message)).toEqual(['CanaryPauseStep', 'news']);
});

test('a lost connection is told on stderr, and what happened meanwhile is printed', async () => {
  const box = await (await sandbox()).proxied();
  const { rollout } = await box.seed(GATE);
  const run = box.start(['get', 'shop', '-w']);
  await until(() => box.proxy.watches().length > 0);
  const reconnect = disconnect(box);
  await run.prints('reconnecting, data is from', 'stderr');
  await admin.setStatus(rollout, { message: 'meanwhile' });
  reconnect();
  await Promise.all([run.prints('meanwhile'), run.prints('reconnected', 'stderr')]);
});

test('with no name it lists the Rollouts, and ends with 0', async () => {
  const box = await sandbox();
  await box.seed(GATE);
  const { stdout, code } = await box.run(['get', '-w', '--timeout-seconds', '5']);
  expect([stdout, code]).toEqual([expect.stringMatching(/^NAME.*\nshop .*Paused.*\n$/), 0]);
});

describe('--until-done', () => {
  test.each([
    [
      'it is healthy',
      ({ currentPodHash, replicas }) => ({
        phase: 'Healthy',
        message: null,
        stableRS: currentPodHash,
        updatedReplicas: replicas,
        pauseConditions: null,
        controllerPause: null,
      }),
      0,
      'reached',
    ],
    ['it is degraded', () => ({ phase: 'Degraded', message: 'broken' }), 1, 'degraded state with message: broken'],
  ])('ends when %s', async (_, statusAfter, code, reason) => {
    const { rollout, run } = await watching(GATE, '--until-done');
    await admin.setStatus(rollout, statusAfter(rollout.status));
    expect(await run.ended).toMatchObject({ code, stderr: expect.stringContaining(reason) });
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 1],
  ])('%s is no success', async (signal, code) => {
    const { run } = await watching(GATE, '--until-done');
    run.child.kill(signal);
    expect(await run.ended).toMatchObject({ code });
  });

  test('a timeout is no success', async () => {
    const { run } = await watching(GATE, '--until-done', '--timeout-seconds', '5');
    expect(await run.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('exceeded timeout') });
  });

  test('needs one Rollout', async () => {
    const box = await sandbox();
    expect(await box.run(['get', '--until-done'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('needs the name'),
    });
  });
});
