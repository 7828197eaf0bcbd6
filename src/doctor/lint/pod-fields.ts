import {
  flag,
  freeForm,
  growing,
  integer,
  listOf,
  mapOf,
  quantity,
  record,
  text,
  textMap,
  texts,
  unchecked,
} from './field-type.js';

export const labelsAndAnnotations = record({ 'labels annotations': textMap });

export const objectMetadata = record({
  'name generateName namespace': text,
  'labels annotations': textMap,
  finalizers: texts,
  'uid resourceVersion generation selfLink ownerReferences managedFields': unchecked,
  'creationTimestamp deletionTimestamp deletionGracePeriodSeconds': unchecked,
});

export const selector = record({
  matchLabels: textMap,
  matchExpressions: listOf(record({ 'key! operator!': text, values: texts })),
});

const container = growing({
  'name! image imagePullPolicy workingDir restartPolicy terminationMessagePath terminationMessagePolicy': text,
  'command args': texts,
  'stdin stdinOnce tty': flag,
  ports: listOf(record({ 'containerPort! hostPort': integer, 'name protocol hostIP': text })),
  env: listOf(record({ 'name! value': text, valueFrom: freeForm })),
  resources: record({ 'requests limits': mapOf(quantity), claims: listOf(freeForm) }),
  'readinessProbe livenessProbe startupProbe lifecycle securityContext': freeForm,
  'envFrom volumeMounts volumeDevices resizePolicy restartPolicyRules': listOf(freeForm),
});

const podSpec = growing({
  'containers! initContainers': listOf(container),
  'serviceAccountName serviceAccount nodeName restartPolicy priorityClassName runtimeClassName schedulerName': text,
  'hostname hostnameOverride subdomain dnsPolicy preemptionPolicy': text,
  'terminationGracePeriodSeconds activeDeadlineSeconds priority': integer,
  'hostNetwork hostPID hostIPC hostUsers shareProcessNamespace setHostnameAsFQDN': flag,
  'automountServiceAccountToken enableServiceLinks': flag,
  nodeSelector: textMap,
  'affinity securityContext dnsConfig os overhead resources': freeForm,
  'volumes imagePullSecrets tolerations topologySpreadConstraints readinessGates schedulingGates': listOf(freeForm),
  'hostAliases resourceClaims ephemeralContainers': listOf(freeForm),
});

export const podTemplate = record({ metadata: labelsAndAnnotations, spec: podSpec });
