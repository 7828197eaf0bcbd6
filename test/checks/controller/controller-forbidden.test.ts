import { expect, test } from 'vitest';
import { recording } from '../../support/recordings.js';
import { ACCOUNT, addController, halted, logLine, passes, prose, untouched } from './support.js';

const ID = 'controller-forbidden';
const refusal = (verb, resource, group, scope = 'in the namespace "shop"') =>
  `${resource} is forbidden: User "${ACCOUNT}" cannot ${verb} resource "${resource}" in API group "${group}" ${scope}`;

function addRole(scene, kind, verbs) {
  const apiVersion = 'rbac.authorization.k8s.io/v1';
  const rules = [
    { apiGroups: ['argoproj.io'], resources: ['*'], verbs: ['*'] },
    { apiGroups: ['apps'], resources: ['replicasets'], verbs },
  ];
  const subjects = [{ kind: 'ServiceAccount', namespace: 'delivery', name: 'rollouts' }];
  scene.add(
    { apiVersion, kind, metadata: { name: 'deliver' }, rules },
    { apiVersion, kind: `${kind}Binding`, metadata: { name: 'deliver' }, subjects, roleRef: { kind, name: 'deliver' } },
  );
}

test('a refusal that repeats in the log names the verb, the resource and the account', async () => {
  const scene = halted();
  scene.log = passes(scene, [25, 15, 5], refusal('update', 'replicasets', 'apps'));
  const [first] = (await scene.diagnose()).findings;
  expect(first).toMatchObject({ id: ID, impact: 'stuck', object: { kind: 'ServiceAccount', name: 'rollouts' } });
  expect(prose(first)).toMatch(/update replicasets\.apps.*3 times.*--serviceaccount=delivery:rollouts/);
});

test.each([
  ['traffic/plugin-may-not-update-route', /update httproutes/],
  ['traffic/apisix-header-route-forbidden', /create apisixroutes/],
])('events are enough for %s', async (name, words) => {
  const [first] = (await recording(name).diagnose()).findings;
  expect(first.id).toBe(ID);
  expect(first.summary).toMatch(words);
});

test('roles are enough, unless another one grants the verb', async () => {
  const scene = halted();
  addController(scene);
  addRole(scene, 'ClusterRole', ['get', 'create']);
  expect(prose((await scene.findings(ID))[0])).toMatch(
    /update replicasets.*ClusterRole\/deliver allows only get and create/,
  );
  addRole(scene, 'Role', ['update']);
  expect(await scene.findings(ID)).toEqual([]);
});

test.each([
  ['ingresses', 'networking.k8s.io', 1],
  ['virtualservices', 'networking.istio.io', 0],
])('a refused list of %s at start-up', async (resource, group, found) => {
  const scene = untouched();
  scene.log = logLine(
    scene,
    8,
    'error',
    `failed to list: ${refusal('list', resource, group, 'at the cluster scope')}`,
    false,
  );
  expect(await scene.findings(ID)).toHaveLength(found);
});

test.each([
  [
    'a refusal followed by a sound pass',
    (scene) => passes(scene, [25, 15], refusal('update', 'replicasets', 'apps')) + passes(scene, [5]),
  ],
  ['a quota', (scene) => passes(scene, [25, 15, 5], 'replicasets.apps "shop" is forbidden: exceeded quota: objects')],
])('is silent on %s', async (_, log) => {
  const scene = halted();
  scene.log = log(scene);
  expect(await scene.findings(ID)).toEqual([]);
});

test('an event is history once the log shows a sound pass, or it is old', async () => {
  const scene = recording('traffic/plugin-may-not-update-route');
  scene.log = passes(scene, [2]);
  expect(await scene.findings(ID)).toEqual([]);
  expect(await recording('traffic/plugin-may-not-update-route').later(1800).findings(ID)).toEqual([]);
});
