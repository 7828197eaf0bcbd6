import { anything, type Fitted, flag, listOf, mapOf, number, record, text, textMap, texts } from '../shape.js';

const istioVirtualService = record({
  name: text,
  routes: texts,
  tlsRoutes: listOf(record({ port: number, sniHosts: texts })),
  tcpRoutes: listOf(record({ port: number })),
});

/** `spec.strategy.canary.trafficRouting`. A plugin's block is free-form, so its adapter gives it a shape. */
export const trafficRoutingShape = record({
  maxTrafficWeight: number,
  managedRoutes: listOf(record({ name: text })),
  plugins: mapOf(anything),
  nginx: record({
    stableIngress: text,
    stableIngresses: texts,
    annotationPrefix: text,
    additionalIngressAnnotations: textMap,
    canaryIngressAnnotations: textMap,
  }),
  alb: record({
    ingress: text,
    ingresses: texts,
    servicePort: number,
    rootService: text,
    annotationPrefix: text,
    stickinessConfig: record({ enabled: flag, durationSeconds: number }),
  }),
  istio: record({
    virtualService: istioVirtualService,
    virtualServices: listOf(istioVirtualService),
    destinationRule: record({
      name: text,
      canarySubsetName: text,
      stableSubsetName: text,
      additionalSubsetNames: texts,
    }),
  }),
  smi: record({ trafficSplitName: text, rootService: text }),
  traefik: record({ weightedTraefikServiceName: text }),
  apisix: record({ route: record({ name: text, rules: texts }) }),
  ambassador: record({ mappings: texts }),
  appMesh: record({
    virtualService: record({ name: text, routes: texts }),
    virtualNodeGroup: record({
      canaryVirtualNodeRef: record({ name: text }),
      stableVirtualNodeRef: record({ name: text }),
    }),
  }),
});
export type TrafficRouting = Fitted<typeof trafficRoutingShape>;
