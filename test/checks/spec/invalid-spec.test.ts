import { expect, test } from 'vitest';
import { recording } from '../../support/recordings.js';
import { accepted, refused, refusedAgo, severities } from './scenes.js';

const ID = 'invalid-spec';
const bothZero = () => recording('stuck/surge-and-unavailable-both-zero');

test('lists every fault, beginning with the one that the controller names', async () => {
  const scene = bothZero();
  scene.rollout.spec.revisionHistoryLimit = -1;
  scene.rollout.spec.strategy.canary.steps = [{ setWeight: 120 }];
  const findings = await scene.findings(ID);
  expect(findings.map(({ field, severity }) => [field, severity])).toEqual([
    ['spec.strategy.canary.maxSurge', 'error'],
    ['spec.revisionHistoryLimit', 'error'],
    ['spec.strategy.canary.steps[0].setWeight', 'error'],
  ]);
  expect(findings[0].evidence[0]).toContain('both can not be zero');
});

test('quotes a refusal that no rule accounts for, ahead of the faults that rules find', async () => {
  const message = 'spec.template.spec.containers[0].volumeMounts[0].name: Not found: "data"';
  const scene = refused(message, ({ rollout }) => Object.assign(rollout.spec, { replicas: -1 }));
  expect(await scene.findings(ID)).toMatchObject([
    {
      severity: 'error',
      field: 'spec.template.spec.containers[0].volumeMounts[0].name',
      summary: expect.stringContaining(message),
    },
    { field: 'spec.replicas' },
  ]);
});

test.each([
  'active-service-missing',
  'analysis-template-missing',
  'analysis-step-would-never-end',
  'service-selects-on-changing-label',
])('leaves the refusal of %s to the check that explains it', async (name) =>
  expect(await recording(`stuck/${name}`).findings(ID)).toEqual([]),
);

test('a spec that this controller has accepted is sound, whatever the rules say', async () => {
  expect(await accepted(bothZero()).findings(ID)).toEqual([]);
});

test('an edit that the controller has not seen outdates its refusal', async () => {
  const scene = bothZero();
  scene.rollout.metadata.generation++;
  expect(await severities(scene, ID)).toEqual(['warning']);
  scene.rollout.spec.strategy.canary.maxSurge = 1;
  expect(await severities(scene, ID)).toEqual([]);
});

test('a fault within the spec is an error at once', async () => {
  expect(await severities(refusedAgo(bothZero(), 1), ID)).toEqual(['error']);
});

test('a Service that has just arrived is given time; one that the controller goes on missing is not', async () => {
  const scene = recording('stuck/active-service-missing');
  scene.add({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'shop-active', uid: 'a', creationTimestamp: scene.ago(3) },
  });
  expect(await severities(scene, ID)).toEqual(['info']);
  expect(await scene.later(60).findings(ID)).toMatchObject([
    { severity: 'error', fix: { summary: expect.stringContaining('shop-active exists') } },
  ]);
});
