import { expect, test } from 'vitest';
import { abortedFor, addEvent, alarms, only, stuck } from '../../support/stalls.js';

const ID = 'experiment-failed';

const taken = () => stuck('experiment-service-name-taken');

test('names the Service whose name is taken', async () => {
  expect(await only(taken(), ID)).toMatchObject({
    impact: 'aborted',
    related: [{ kind: 'Service', name: 'shop-trial' }],
  });
});

test('quotes the last warning about pods that never came up', async () => {
  const scene = taken();
  const { metadata, status } = scene.one('Experiment');
  status.message = "Template 'candidate' exceeded its progressDeadlineSeconds (600)";
  addEvent(
    scene,
    { apiVersion: 'v1', kind: 'Pod', metadata: { name: `${metadata.name}-candidate-x7k2p` } },
    'BackOff',
    'Back-off restarting',
  );
  expect((await only(scene, ID)).text).toMatch(/template candidate never became available.*Back-off restarting/s);
});

test('is silent when a later attempt was aborted by hand', async () => {
  expect(await alarms(abortedFor(taken(), ''))).toEqual([]);
});
