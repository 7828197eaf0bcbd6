import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFile } from '../support/cli.js';
import { admin, sandbox, until } from './support/cluster.js';
import { bareRollout } from './support/objects.js';

const isRollouts = ({ resource }) => resource === 'rollouts';

/** Starts a command on a Rollout that is on its way, and returns once the command watches it. */
async function watching(words, arrange = (_space) => {}) {
  const space = await (await sandbox()).proxied();
  const rollout = await space.create(bareRollout('shop', { phase: 'Progressing', message: 'at-first' }));
  arrange(space);
  const run = space.start(words);
  await run.prints('at-first');
  const watch = await until(() => space.proxy.watches().find(isRollouts));
  return { proxy: space.proxy, rollout, run, watch, say: (message) => admin.setStatus(rollout, { message }) };
}

const GET = ['get', 'shop', '--watch'];

test('a dropped watch is taken up again', async () => {
  const { proxy, run, say } = await watching(GET);
  for (const call of proxy.watches()) call.cut();
  await say('after-the-drop');
  await run.prints('after-the-drop');
});

test('after 410 Gone, a change in the lost history is found by reading again', async () => {
  const { proxy, run, watch, say } = await watching(GET);
  watch.silence();
  const oldest = Number((await say('after-the-410')).metadata.resourceVersion);
  const expired = `${JSON.stringify({ type: 'ERROR', object: { kind: 'Status', code: 410, message: 'too old' } })}\n`;
  proxy.intercept = (call) =>
    call.watch && isRollouts(call) && Number(call.url.searchParams.get('resourceVersion')) < oldest
      ? call.reply(200, 'application/json', expired)
      : call.forward();
  watch.response.end(expired);
  await run.prints('after-the-410');
});

test("a plugin's credential that expires during a watch is renewed", async () => {
  const apiVersion = 'client.authentication.k8s.io/v1';
  const credential = (token) => JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token } });
  const file = scratchFile('credential.json', credential(admin.token));
  const user = { exec: { apiVersion, command: 'cat', args: [file], interactiveMode: 'Never' } };
  const { proxy, run, say } = await watching(GET, (space) =>
    writeFileSync(space.kubeconfig, JSON.stringify(space.config({ user }))),
  );
  writeFileSync(file, credential('renewed'));
  proxy.intercept = (call) => {
    if (call.headers.authorization !== 'Bearer renewed') return call.refuse(401);
    call.headers.authorization = `Bearer ${admin.token}`;
    return call.forward();
  };
  for (const call of proxy.watches()) call.cut();
  await say('after-the-expiry');
  await run.prints('after-the-expiry');
});

test('a Rollout that is deleted ends status with a failure', async () => {
  const { rollout, run } = await watching(['status', 'shop']);
  await admin.delete(rollout);
  expect(await run.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('deleted') });
});

test('a reader that closes stdout ends the watch quietly', async () => {
  const { run, say } = await watching(GET);
  run.child.stdout.destroy();
  await say('to-nobody');
  expect(await run.ended).toMatchObject({ code: 141, stderr: '' });
});
