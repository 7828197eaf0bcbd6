import { expect, test } from 'vitest';
import { blueGreen, deployment, fieldsFaulted, referring, service } from '../../lint/manifests.js';
import { recording } from '../../support/recordings.js';
import { accepted, refusedAgo, severities } from './scenes.js';

const ID = 'service-selector-mismatch';
const changingLabel = () => recording('stuck/service-selects-on-changing-label');

test('blames the Service, and gives both values', async () => {
  const [finding] = await changingLabel().findings(ID);
  expect(finding).toMatchObject({
    severity: 'error',
    object: { kind: 'Service', name: 'shop-active' },
    field: 'spec.selector.edition',
  });
  expect(finding.summary).toMatch(/spring.*summer/);
});

test('comes first when the Service has lost its pods too', async () => {
  const scene = changingLabel();
  scene.one('Service', 'shop-active').spec.selector.edition = 'autumn';
  const [cause, symptom] = (await scene.diagnose()).findings;
  expect([cause.id, symptom.id, symptom.causedBy]).toEqual([ID, 'selector-matches-no-pod', cause.key]);
});

test('raises no alarm if the controller has accepted it, or while an apply changes both', async () => {
  expect(await severities(accepted(changingLabel()), ID)).toEqual([]);
  expect(new Set(await severities(refusedAgo(changingLabel(), 2), ID))).toEqual(new Set(['info']));
});

test('with a workloadRef, it is the pod template of the workload that counts', () => {
  const rollout = referring({ canary: { stableService: 'stable' } });
  const picky = service('stable', { app: 'web', tier: 'front' });
  expect(fieldsFaulted(ID, rollout, deployment(), picky)).toEqual(['spec.selector.tier']);
  expect(fieldsFaulted(ID, rollout, deployment(), service('stable'))).toEqual([]);
  expect(fieldsFaulted(ID, rollout, picky)).toEqual([]);
});

test('the hash, and a Service that the Rollout does not name, are sound', () => {
  const pinned = service('active', { app: 'web', 'rollouts-pod-template-hash': 'abc' });
  expect(fieldsFaulted(ID, blueGreen({}), pinned, service('db', { app: 'db' }))).toEqual([]);
});
