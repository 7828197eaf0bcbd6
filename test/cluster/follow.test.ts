import { expect, test } from 'vitest';
import { SERVICES } from '../../src/model/kinds/core.js';
import { need } from '../../src/model/read.js';
import { admin, sandbox, until } from './support/cluster.js';
import { clusterOf, following } from './support/in-process.js';
import { service } from './support/objects.js';

const relabel = (object, labels) => admin.patch(object, { metadata: { labels } });

/** Follows the `note` label of Service `a`, or of the Service that its `next` label names. */
async function followNote({ rules = undefined, flags = {}, options = {} } = {}) {
  const own = await sandbox();
  const space = await (rules ? await own.as(rules) : own).proxied();
  const a = await space.create(service('a', { note: 'first' }));
  const compute = (snapshot) => {
    const labelsOf = (name) => need(snapshot.get(SERVICES, space.namespace, name))?.metadata.labels;
    return labelsOf(labelsOf('a')?.next ?? 'a')?.note;
  };
  const follower = following(await clusterOf(space, flags), compute, options);
  const shows = (note) => follower.reaches(({ value, disconnected }) => value === note && !disconnected);
  const watching = (count) => until(() => space.proxy.watches().length === count);
  await shows('first');
  if (!rules) await watching(1);
  return { ...follower, space, proxy: space.proxy, a, shows, watching };
}

test('an object is followed as it changes, goes and comes back, with no further request', async () => {
  const { space, proxy, a, shows, updates } = await followNote();
  const requests = proxy.calls.length;
  await space.create(service('neighbour'));
  await relabel(a, { note: 'second' });
  await shows('second');
  await admin.delete(a);
  await shows(undefined);
  await space.create(service('a', { note: 'third' }));
  await shows('third');
  expect([updates.length, proxy.calls.length]).toEqual([4, requests]);
});

test('a list gains and loses members', async () => {
  const space = await sandbox();
  const labels = { matchLabels: { app: 'shop' } };
  const { reaches } = following(
    await clusterOf(space),
    (snapshot) => need(snapshot.list(SERVICES, space.namespace, { labels })).length,
  );
  await reaches(({ value }) => value === 0);
  const [a] = await Promise.all(['a', 'b'].map((name) => space.create(service(name, { app: 'shop' }))));
  await reaches(({ value }) => value === 2);
  await relabel(a, { app: 'other' });
  await reaches(({ value }) => value === 1);
});

test('watches come and go with what is read, and all end with the signal', async () => {
  const { space, a, shows, watching, stop } = await followNote();
  await space.create(service('b', { note: 'of-b' }));
  await relabel(a, { next: 'b' });
  await shows('of-b');
  await watching(2);
  await relabel(a, { next: null });
  await watching(1);
  expect(await stop()).toBeUndefined();
  await watching(0);
});

test('with widening, objects that come one by one share a watch', async () => {
  const { space, proxy, a, shows } = await followNote({ options: { widen: 'namespace' } });
  for (const name of ['b', 'c', 'd']) {
    await space.create(service(name, { note: name }));
    await relabel(a, { next: name });
    await shows(name);
  }
  expect(proxy.calls.filter(({ watch }) => watch)).toHaveLength(2);
});

test('a watch that has gone silent is replaced', async () => {
  const { proxy, a, shows } = await followNote({ flags: { requestTimeout: 3000 } });
  proxy.watches()[0].silence();
  await relabel(a, { note: 'second' });
  await shows('second');
});

test('an outage is reported, with the last value, until it is over', async () => {
  const { proxy, a, shows, reaches } = await followNote();
  proxy.intercept = (call) => call.refuse(500, 'etcd is down');
  proxy.watches()[0].cut();
  const update = await reaches(({ disconnected }) => disconnected);
  expect(update).toMatchObject({ value: 'first', disconnected: { reason: expect.stringContaining('etcd is down') } });
  await admin.delete(a);
  proxy.intercept = (call) => call.forward();
  await shows(undefined);
});

test('an outage that lasts ends it', async () => {
  const { proxy, ended } = await followNote({ options: { outageLimit: 500 } });
  proxy.intercept = (call) => call.refuse(500, 'etcd is down');
  proxy.watches()[0].cut();
  expect((await ended).message).toMatch(/^gave up after 0.5s.*etcd is down/);
});

test('a new read that fails later on is an outage, not the end', async () => {
  const { space, proxy, a, shows, reaches } = await followNote();
  await space.create(service('b', { note: 'of-b' }));
  proxy.intercept = (call) => call.refuse(500);
  await relabel(a, { next: 'b' });
  expect((await reaches(({ disconnected }) => disconnected)).value).toBe('first');
  proxy.intercept = (call) => call.forward();
  await shows('of-b');
});

test('a permission that is taken away ends it', async () => {
  const { proxy, ended } = await followNote();
  proxy.intercept = (call) => call.refuse(403);
  proxy.watches()[0].cut();
  expect((await ended).message).toContain('forbidden: get services');
});

test('a failure at the start ends it', async () => {
  const space = await (await sandbox()).proxied();
  space.proxy.intercept = (call) => call.refuse(500, 'etcd is down');
  const { ended } = following(await clusterOf(space), (snapshot) => need(snapshot.list(SERVICES, space.namespace)));
  expect((await ended).message).toContain('etcd is down');
});

test.each([[['get']], [['get', 'list']]])('a role that may only %j polls', async (verbs) => {
  const { a, shows, updates } = await followNote({ rules: [{ apiGroups: [''], resources: ['services'], verbs }] });
  await relabel(a, { note: 'second' });
  await shows('second');
  expect(updates.map(({ disconnected }) => disconnected)).toEqual([undefined, undefined]);
});

test('a tick recomputes without asking the server', async () => {
  const { proxy, updates } = await followNote({ options: { tick: 20 } });
  const [requests, seen] = [proxy.calls.length, updates.length];
  await until(() => updates.length > seen + 3);
  expect(proxy.calls).toHaveLength(requests);
});
