import { expect, test } from 'vitest';
import {
  BLUE_GREEN,
  blueGreen,
  CANARY,
  canary,
  deployment,
  fieldsFaulted,
  findingsIn,
  pods,
  referring,
  rollout,
  routed,
  workloadRef,
} from './manifests.js';

const ROUTING = `${CANARY}.trafficRouting`;
const STEP = `${CANARY}.steps[0]`;
const CONTAINER = 'spec.template.spec.containers[0]';
const nginx = { nginx: { stableIngress: 'web' } };
const alb = { alb: { ingress: 'web', servicePort: 80 } };
const istio = { istio: { virtualService: { name: 'web' } } };
const subsets = {
  istio: { ...istio.istio, destinationRule: { name: 'web', canarySubsetName: 'a', stableSubsetName: 'b' } },
};
const plugins = { plugins: { 'example/router': {} } };
const managed = { managedRoutes: [{ name: 'beta' }] };
const pingPong = { pingService: 'ping', pongService: 'pong' };
const step = (one) => canary({ steps: [one] });
const routedStep = (routing, one) => routed(routing, { steps: [one] });
const header = (headerValue = { exact: '1' }, name = 'beta') => ({
  setHeaderRoute: { name, match: [{ headerName: 'x', headerValue }] },
});
const mirror = (match = { path: { prefix: '/' } }) => ({ setMirrorRoute: { name: 'beta', match: [match] } });
const weighted = { experiment: { templates: [{ name: 'a', specRef: 'canary', weight: 5 }] } };
const argument = (fieldPath) => ({ analysis: { args: [{ name: 'a', valueFrom: { fieldRef: { fieldPath } } }] } });
const expression = (operator, values = undefined) =>
  rollout({ selector: { matchExpressions: [{ key: 'app', operator, values }] } });
const container = (fields) => rollout({ template: pods(fields) });
const preferred = (weight) => ({ preferredDuringSchedulingIgnoredDuringExecution: { weight } });
const required = { requiredDuringSchedulingIgnoredDuringExecution: {} };

// The field at fault, a Rollout that breaks the rule, and the nearest one that keeps it.
test.each([
  ['spec.replicas', rollout({ replicas: -1 }), rollout({ replicas: 0 })],
  ['spec.minReadySeconds', rollout({ minReadySeconds: -1 }), rollout({ minReadySeconds: 0 })],
  ['spec.revisionHistoryLimit', rollout({ revisionHistoryLimit: -1 }), rollout({ revisionHistoryLimit: 0 })],
  ['spec.progressDeadlineSeconds', rollout({ progressDeadlineSeconds: -1 }), rollout({ progressDeadlineSeconds: 1 })],
  ['spec.progressDeadlineSeconds', rollout({ minReadySeconds: 600 }), rollout({ minReadySeconds: 599 })],
  ['spec.selector', rollout({ selector: undefined }), referring({ canary: {} })],
  ['spec.selector', rollout({ selector: {} }), expression('Exists')],
  ['spec.selector', expression('NotIn', ['web']), expression('NotIn', ['db'])],
  ['spec.selector', rollout({ selector: { matchLabels: { app: 'db' } } }), rollout()],
  [
    'spec.selector',
    referring({ canary: {} }, { workloadRef: { apiVersion: 'v1', kind: 'PodTemplate', name: 'web' } }),
    referring({ canary: {} }),
  ],
  ['spec.selector.matchExpressions[0].operator', expression('in', ['web']), expression('In', ['web'])],
  ['spec.selector.matchExpressions[0].values', expression('In'), expression('In', ['web'])],
  ['spec.selector.matchExpressions[0].values', expression('Exists', ['web']), expression('Exists')],
  ['spec.template', rollout({ template: undefined }), referring({ canary: {} })],
  ['spec.template', rollout({ workloadRef }), referring({ canary: {} }, { template: { metadata: {} } })],
  [
    'spec.workloadRef.kind',
    referring({ canary: {} }, { workloadRef: { ...workloadRef, kind: 'StatefulSet' } }),
    referring({ canary: {} }, { workloadRef: { ...workloadRef, kind: 'ReplicaSet' } }),
  ],
  [
    'spec.workloadRef.apiVersion',
    referring({ canary: {} }, { workloadRef: { ...workloadRef, apiVersion: 'v1' } }),
    referring({ canary: {} }),
  ],
  [
    'spec.workloadRef.name',
    referring({ canary: {} }, { workloadRef: { ...workloadRef, name: '' } }),
    referring({ canary: {} }),
  ],
  [
    'spec.template.metadata.labels.v',
    rollout({ template: pods({}, {}, { app: 'web', v: '1+2' }) }),
    rollout({ template: pods({}, {}, { app: 'web', v: '' }) }),
  ],
  [
    'spec.template.metadata.labels.a b',
    rollout({ template: pods({}, {}, { app: 'web', 'a b': 'c' }) }),
    rollout({ template: pods({}, {}, { app: 'web', 'a.io/b': 'c' }) }),
  ],
  ['spec.template.spec.containers', rollout({ template: pods({}, { containers: [] }) }), rollout()],
  [
    'spec.template.spec.restartPolicy',
    rollout({ template: pods({}, { restartPolicy: 'Never' }) }),
    rollout({ template: pods({}, { restartPolicy: 'Always' }) }),
  ],
  [
    'spec.template.spec.initContainers[0].name',
    rollout({ template: pods({}, { initContainers: [{ name: 'web', image: 'a' }] }) }),
    rollout({ template: pods({}, { initContainers: [{ name: 'init', image: 'a' }] }) }),
  ],
  [`${CONTAINER}.name`, container({ name: 'Web' }), container({ name: 'web-1' })],
  [`${CONTAINER}.image`, container({ image: '' }), rollout()],
  [
    `${CONTAINER}.ports[0].containerPort`,
    container({ ports: [{ containerPort: 65536 }] }),
    container({ ports: [{ containerPort: 65535 }] }),
  ],
  [
    `${CONTAINER}.ports[0].name`,
    container({ ports: [{ containerPort: 1, name: 'http-monitoring1' }] }),
    container({ ports: [{ containerPort: 1, name: 'http-monitoring' }] }),
  ],
  [
    `${CONTAINER}.ports[0].protocol`,
    container({ ports: [{ containerPort: 1, protocol: 'tcp' }] }),
    container({ ports: [{ containerPort: 1, protocol: 'UDP' }] }),
  ],
  [
    `${CONTAINER}.ports[1].name`,
    container({
      ports: [
        { containerPort: 1, name: 'a' },
        { containerPort: 2, name: 'a' },
      ],
    }),
    container({ ports: [{ containerPort: 1 }, { containerPort: 2 }] }),
  ],
  ['spec.strategy', rollout({ strategy: { canary: null } }), canary({})],
  ['spec.strategy', rollout({ strategy: { canary: {}, blueGreen: { activeService: 'a' } } }), blueGreen({})],
  [`${BLUE_GREEN}.activeService`, blueGreen({ activeService: '' }), blueGreen({})],
  [`${BLUE_GREEN}.activeService`, blueGreen({ previewService: 'active' }), blueGreen({ previewService: 'preview' })],
  [
    `${BLUE_GREEN}.scaleDownDelayRevisionLimit`,
    blueGreen({ scaleDownDelayRevisionLimit: 11 }),
    blueGreen({ scaleDownDelayRevisionLimit: 10 }),
  ],
  [`${BLUE_GREEN}.antiAffinity`, blueGreen({ antiAffinity: {} }), blueGreen({ antiAffinity: required })],
  [
    `${CANARY}.antiAffinity`,
    canary({ antiAffinity: { ...required, ...preferred(1) } }),
    canary({ antiAffinity: preferred(1) }),
  ],
  [
    `${CANARY}.antiAffinity.preferredDuringSchedulingIgnoredDuringExecution.weight`,
    canary({ antiAffinity: preferred(101) }),
    canary({ antiAffinity: preferred(100) }),
  ],
  [`${CANARY}.maxSurge`, canary({ maxSurge: '0%', maxUnavailable: 0 }), canary({ maxSurge: 0 })],
  [`${CANARY}.stableService`, canary({ stableService: 'a', canaryService: 'a' }), canary({ stableService: 'a' })],
  [`${CANARY}.stableService`, routed(nginx, { stableService: undefined }), canary({ trafficRouting: plugins })],
  [`${CANARY}.canaryService`, routed(istio, { canaryService: undefined }), canary({ trafficRouting: subsets })],
  [`${CANARY}.pingPong`, routed(nginx, { pingPong }), canary({ pingPong, trafficRouting: istio })],
  [`${CANARY}.pingPong.pongService`, canary({ pingPong: { ...pingPong, pongService: '' } }), canary({ pingPong })],
  [`${CANARY}.pingPong.pingService`, canary({ pingPong: { ...pingPong, pongService: 'ping' } }), canary({ pingPong })],
  [
    `${ROUTING}.alb.rootService`,
    canary({ pingPong, trafficRouting: alb }),
    canary({ pingPong, trafficRouting: { alb: { ...alb.alb, rootService: 'root' } } }),
  ],
  [
    `${CANARY}.scaleDownDelaySeconds`,
    canary({ scaleDownDelaySeconds: 0 }),
    routed(nginx, { scaleDownDelaySeconds: 0 }),
  ],
  [`${CANARY}.dynamicStableScale`, canary({ dynamicStableScale: true }), canary({ dynamicStableScale: false })],
  [
    `${CANARY}.dynamicStableScale`,
    routed(nginx, { dynamicStableScale: true, scaleDownDelaySeconds: 5 }),
    routed(nginx, { dynamicStableScale: true }),
  ],
  [
    `${ROUTING}.maxTrafficWeight`,
    routed({ ...alb, maxTrafficWeight: 1000 }),
    routed({ ...nginx, maxTrafficWeight: 1000 }),
  ],
  [
    `${ROUTING}.nginx`,
    routed({ nginx: { stableIngress: 'a', stableIngresses: ['b'] } }),
    routed({ nginx: { stableIngresses: ['b'] } }),
  ],
  [`${ROUTING}.alb`, routed({ alb: { servicePort: 80 } }), routed(alb)],
  [`${ROUTING}.istio`, routed({ istio: {} }), routed({ istio: { virtualServices: [{ name: 'web' }] } })],
  [
    `${ROUTING}.ambassador.mappings`,
    routed({ ambassador: { mappings: [] } }),
    routed({ ambassador: { mappings: ['web'] } }),
  ],
  [
    `${ROUTING}.appMesh.virtualService`,
    routed({ appMesh: {} }),
    routed({ appMesh: { virtualService: { name: 'web' } } }),
  ],
  [STEP, step({ pause: null }), step({ pause: {} })],
  [STEP, step({ setWeight: 0, pause: {} }), routedStep(nginx, { setWeight: 0, setCanaryScale: { replicas: 1 } })],
  [`${STEP}.setWeight`, step({ setWeight: 101 }), routedStep({ ...nginx, maxTrafficWeight: 1000 }, { setWeight: 101 })],
  [`${STEP}.setWeight`, step({ setWeight: -1 }), step({ setWeight: 0 })],
  [`${STEP}.pause.duration`, step({ pause: { duration: '1d' } }), step({ pause: { duration: '90' } })],
  [`${STEP}.pause.duration`, step({ pause: { duration: -5 } }), step({ pause: { duration: 0 } })],
  [
    `${STEP}.setCanaryScale`,
    step({ setCanaryScale: { replicas: 1 } }),
    routedStep(nginx, { setCanaryScale: { replicas: 1 } }),
  ],
  [
    `${STEP}.setHeaderRoute`,
    routedStep({ ...nginx, ...managed }, header()),
    routedStep({ ...plugins, ...managed }, header()),
  ],
  [`${STEP}.setHeaderRoute.name`, routedStep(istio, header()), routedStep({ ...istio, ...managed }, header())],
  [
    `${STEP}.setHeaderRoute.name`,
    routedStep({ ...istio, ...managed }, header({ exact: '1' }, 'bta')),
    routedStep({ ...istio, ...managed }, { setHeaderRoute: { name: 'beta' } }),
  ],
  [
    `${STEP}.setHeaderRoute.match[0].headerValue`,
    routedStep({ ...alb, ...managed }, header({ prefix: 'a' })),
    routedStep({ ...istio, ...managed }, header({ prefix: 'a' })),
  ],
  [
    `${STEP}.setHeaderRoute.match[0].headerValue`,
    routedStep({ ...istio, ...managed }, header({ exact: 'a', regex: 'b' })),
    routedStep({ ...alb, ...managed }, header()),
  ],
  [
    `${STEP}.setMirrorRoute`,
    routedStep({ ...alb, ...managed }, mirror()),
    routedStep({ ...istio, ...managed }, mirror()),
  ],
  [`${STEP}.setMirrorRoute.name`, routedStep(istio, mirror()), routedStep({ ...plugins, ...managed }, mirror())],
  [
    `${STEP}.setMirrorRoute.match[0].method`,
    routedStep({ ...istio, ...managed }, mirror({ method: {} })),
    routedStep({ ...istio, ...managed }, mirror({ method: { exact: 'GET' } })),
  ],
  [`${STEP}.experiment.templates[0].weight`, routedStep(nginx, weighted), routedStep(istio, weighted)],
  [
    `${STEP}.analysis.args[0].valueFrom.fieldRef.fieldPath`,
    step(argument('metadata.labels.env')),
    step(argument("metadata.labels['env']")),
  ],
])('%#: %s', (field, broken, sound) => {
  expect(fieldsFaulted('invalid-spec', broken)).toEqual([field]);
  expect(fieldsFaulted('invalid-spec', sound)).toEqual([]);
});

test('a selector is compared with the pod template of a referenced workload', () => {
  const selecting = (app) => referring({ canary: {} }, { selector: { matchLabels: { app } } });
  expect(fieldsFaulted('invalid-spec', selecting('db'), deployment())).toEqual(['spec.selector']);
  expect(findingsIn(selecting('web'), deployment())).toEqual([]);
});
