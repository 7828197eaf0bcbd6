import { expect, test } from 'vitest';
import { addEvent, alarms, canaryIn, newPods, only, stuck } from '../../support/stalls.js';

const ID = 'pod-config-error';

function unmounted() {
  const scene = canaryIn({ waiting: { reason: 'ContainerCreating' } });
  return addEvent(
    scene,
    newPods(scene)[0],
    'FailedMount',
    'MountVolume.SetUp failed for volume "conf" : configmap "settings" not found',
  );
}

test('names a missing Secret', async () => {
  expect((await only(stuck('canary-needs-a-missing-secret'), ID)).headline).toBe(
    'revision 2 needs Secret/db-credentials, which does not exist',
  );
});

test('names a missing key', async () => {
  const scene = canaryIn({
    waiting: { reason: 'CreateContainerConfigError', message: "couldn't find key token in Secret a/b" },
  });
  expect((await only(scene, ID)).summary).toContain('needs the key token');
});

test('names the ConfigMap of a volume, which only an Event tells', async () => {
  expect(await only(unmounted(), ID)).toMatchObject({
    severity: 'error',
    summary: expect.stringContaining('ConfigMap/settings'),
  });
});

test('takes the Event for history once the image is being pulled', async () => {
  const scene = unmounted();
  addEvent(scene, newPods(scene)[0], 'Pulling', 'Pulling image', { type: 'Normal' });
  expect(await alarms(scene)).toEqual([]);
});
