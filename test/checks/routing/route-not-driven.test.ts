import {
  altered,
  asManifests,
  behind,
  canaryIn,
  casesOf,
  ingress,
  path,
  ROUTERS,
  recording,
  service,
} from './support.js';

const { fires, silent, mended } = casesOf('route-not-driven');

const unrouted =
  (...routes) =>
  () =>
    altered(
      behind('openshift')
        .remove('Route')
        .add(...routes),
      (scene) => {
        delete canaryIn(scene).trafficRouting;
      },
    );
const toStable = ingress('shop', 'nginx', [path('shop-stable')]);

fires(
  'an old weight',
  () => recording('founding/route-left-at-old-weights'),
  'error Rollout/shop',
  /shop-canary 75%/,
  /argoproj-labs\/openshift/,
);
fires('between updates', () => recording('founding/route-left-at-old-weights-idle'), 'warning Rollout/shop');
fires('from manifests', () => asManifests(recording('founding/route-never-moves')), 'warning Rollout/shop');
fires(
  'a pruned key',
  () => recording('traffic/router-key-pruned-from-spec'),
  'error Rollout/shop',
  /trafficRouting.plugins/,
);
fires('every route on stable', unrouted(toStable), 'error Rollout/shop', /shop-stable 100%/);
fires(
  'a second route that is not listed',
  () => behind('nginx').add(...ROUTERS.HTTPRoute.objects(100, 0)),
  'error HTTPRoute/shop',
  /does not list it/,
);
silent(
  'a preview host beside stable',
  unrouted(toStable, ingress('preview', 'nginx', [path('shop-canary')], {}, 'preview.example')),
);
silent('a route to a Service for all revisions', unrouted(service('shop'), ingress('shop', 'nginx', [path('shop')])));
silent('a plugin without an adapter', () =>
  altered(behind('contour'), (scene) => {
    canaryIn(scene).trafficRouting = { plugins: { 'acme/router': {} } };
  }),
);
mended('a Route', () => recording('founding/route-left-at-old-weights'));
