import { expect, test } from 'vitest';
import { recording } from '../../support/recordings.js';
import {
  abortedFor,
  addEvent,
  alarms,
  conditionOf,
  containerOf,
  newPods,
  only,
  sicken,
  stablePods,
  stuck,
  verdictOf,
} from '../../support/stalls.js';

const ID = 'pod-crash-loop';

const CRASHING = { restartCount: 5, state: { waiting: { reason: 'CrashLoopBackOff' } } };

test('tells three pods as one finding, with the deadline as its symptom', async () => {
  const scene = stuck('canary-crash-loops-past-deadline');
  const crash = await only(scene, ID);
  expect(crash.text).toMatch(/exit code 1\n3 of 3 pods/);
  expect((await only(scene, 'deadline-exceeded')).causedBy).toBe(crash.key);
});

test('names an init container, and a sidecar', async () => {
  const scene = stuck('canary-init-container-fails');
  expect((await only(scene, ID)).summary).toContain('in init container migrate');
  newPods(scene)[0].spec.initContainers[0].restartPolicy = 'Always';
  expect((await only(scene, ID)).summary).toContain('in sidecar migrate');
});

test('quotes the end of the previous log of that container', async () => {
  const scene = stuck('canary-init-container-fails');
  const files = scene.source();
  const logOf = ({ container, previous }) => ({
    state: 'found',
    value: `starting\n${container} failed, previous=${previous}\n`,
  });
  const answer = async (queries) => [
    ...(await files.answer(queries.filter(({ log }) => log !== 'application'))),
    ...queries.filter(({ log }) => log === 'application').map((query) => ({ query, read: logOf(query) })),
  ];
  scene.source = () => ({ origin: files.origin, clock: () => files.clock(), answer });
  expect((await only(scene, ID)).evidence.slice(-2)).toEqual(['| starting', '| migrate failed, previous=true']);
});

test('sees the loop in the moment that the container runs', async () => {
  const scene = stuck('canary-crash-loops-past-deadline');
  for (const pod of newPods(scene)) containerOf(pod).state = { running: { startedAt: scene.ago(1) } };
  expect(await alarms(scene)).toEqual([ID, 'deadline-exceeded']);
});

test('names the liveness probe that kills it', async () => {
  const scene = stuck('canary-crash-loops-past-deadline');
  for (const pod of newPods(scene)) {
    pod.spec.containers[0].livenessProbe = {};
    containerOf(pod).lastState.terminated.exitCode = 137;
    addEvent(scene, pod, 'Unhealthy', 'Liveness probe failed: connection refused');
  }
  expect((await only(scene, ID)).text).toMatch(/Liveness probe failed.*kills it/s);
});

test('sees through a status that still says Healthy', async () => {
  const scene = stuck('blue-green-healthy');
  sicken(newPods(scene)[0], scene.ago(60), CRASHING);
  expect(await only(scene, ID)).toMatchObject({ impact: 'stuck', headline: expect.stringContaining('(1 of 2 pods)') });
});

test('does not advise an abort when it is stable that crashes', async () => {
  const { fix, text } = await only(stuck('stable-crash-loops-behind-good-canary'), ID);
  expect(text).toContain('an abort would not help');
  expect(fix.steps.at(-1)).toEqual({ rollouts: ['promote', 'shop', '--full'] });
});

test('leaves an abort aborted while stable serves, and not once it is down', async () => {
  const scene = stuck('canary-aborted-by-hand');
  sicken(stablePods(scene)[0], scene.ago(60), CRASHING);
  expect([(await only(scene, ID)).severity, await verdictOf(scene)]).toEqual(['warning', 'aborted']);
  for (const pod of stablePods(scene)) sicken(pod, scene.ago(60), CRASHING);
  expect((await only(scene, ID)).impact).toBe('stuck');
});

test('pods that outlast an abort are its cause if the deadline aborted, and else no alarm', async () => {
  const scene = stuck('canary-crash-loops-past-deadline');
  Object.assign(scene.rollout.status, { abort: true, abortedAt: scene.ago(5) });
  Object.assign(conditionOf(scene.rollout, 'Progressing'), { reason: 'RolloutAborted', lastUpdateTime: scene.ago(5) });
  expect(await alarms(abortedFor(scene, ''))).toEqual([]);
  expect(await alarms(abortedFor(scene, 'ReplicaSet "shop" has timed out progressing.'))).toEqual([
    ID,
    'rollout-aborted',
  ]);
  expect(await verdictOf(scene)).toBe('aborted');
});

test('a stable revision that is down is the cause of its Service having no hash', async () => {
  const scene = recording('traffic/nginx-with-metrics-and-headless-services');
  for (const pod of stablePods(scene)) sicken(pod, scene.ago(60), CRASHING);
  delete scene.one('Service', scene.rollout.spec.strategy.canary.stableService).spec.selector[
    'rollouts-pod-template-hash'
  ];
  expect((await only(scene, 'service-not-pinned')).causedBy).toBe((await only(scene, ID)).key);
});
