import { defineKind, type ObjectOf } from '../kind.js';
import { conditionsShape } from '../object.js';
import { selectorShape } from '../selector.js';
import { anything, type Fitted, flag, listOf, mapOf, number, numberOrText, record, text, textMap } from '../shape.js';
import { podTemplateShape } from './pod.js';

export const ARGO = { group: 'argoproj.io', version: 'v1alpha1' };

export const argumentShape = record({
  name: text,
  value: text,
  valueFrom: record({
    podTemplateHashValue: text,
    fieldRef: record({ fieldPath: text }),
    secretKeyRef: record({ name: text, key: text }),
  }),
});
export type Argument = Fitted<typeof argumentShape>;

const metricShape = record({
  name: text,
  interval: text,
  initialDelay: text,
  count: numberOrText,
  successCondition: text,
  failureCondition: text,
  failureLimit: numberOrText,
  inconclusiveLimit: numberOrText,
  consecutiveErrorLimit: numberOrText,
  consecutiveSuccessLimit: numberOrText,
  provider: mapOf(mapOf(anything)),
});
export type Metric = Fitted<typeof metricShape>;

/** The fields of anything that calls for analysis templates: a step, a strategy, or another template. */
export const analysisCallFields = {
  templates: listOf(record({ templateName: text, clusterScope: flag })),
  args: listOf(argumentShape),
  dryRun: listOf(record({ metricName: text })),
  measurementRetention: listOf(record({ metricName: text, limit: number })),
};

const templateFields = { spec: record({ ...analysisCallFields, metrics: listOf(metricShape) }) };

export const ANALYSIS_TEMPLATES = defineKind(
  { ...ARGO, kind: 'AnalysisTemplate', plural: 'analysistemplates' },
  templateFields,
);
export const CLUSTER_ANALYSIS_TEMPLATES = defineKind(
  { ...ARGO, kind: 'ClusterAnalysisTemplate', plural: 'clusteranalysistemplates', clusterScoped: true },
  templateFields,
);
export type AnalysisTemplate = ObjectOf<typeof ANALYSIS_TEMPLATES>;

const measurementShape = record({
  phase: text,
  value: text,
  message: text,
  startedAt: text,
  finishedAt: text,
  metadata: textMap,
});
export type Measurement = Fitted<typeof measurementShape>;

const metricResultShape = record({
  name: text,
  phase: text,
  message: text,
  dryRun: flag,
  count: number,
  successful: number,
  failed: number,
  inconclusive: number,
  error: number,
  consecutiveError: number,
  measurements: listOf(measurementShape),
  metadata: textMap,
});
export type MetricResult = Fitted<typeof metricResultShape>;

export const ANALYSIS_RUNS = defineKind(
  { ...ARGO, kind: 'AnalysisRun', plural: 'analysisruns' },
  {
    spec: record({ ...analysisCallFields, metrics: listOf(metricShape), terminate: flag }),
    status: record({
      phase: text,
      message: text,
      startedAt: text,
      completedAt: text,
      metricResults: listOf(metricResultShape),
    }),
  },
);
export type AnalysisRun = ObjectOf<typeof ANALYSIS_RUNS>;

export const experimentAnalysisShape = record({
  name: text,
  templateName: text,
  clusterScope: flag,
  requiredForCompletion: flag,
  args: listOf(argumentShape),
});

export const EXPERIMENTS = defineKind(
  { ...ARGO, kind: 'Experiment', plural: 'experiments' },
  {
    spec: record({
      duration: text,
      terminate: flag,
      progressDeadlineSeconds: number,
      analyses: listOf(experimentAnalysisShape),
      templates: listOf(
        record({
          name: text,
          replicas: number,
          selector: selectorShape,
          template: podTemplateShape,
          service: record({ name: text }),
        }),
      ),
    }),
    status: record({
      phase: text,
      message: text,
      availableAt: text,
      conditions: conditionsShape,
      analysisRuns: listOf(record({ name: text, analysisRun: text, phase: text, message: text })),
      templateStatuses: listOf(
        record({
          name: text,
          status: text,
          message: text,
          replicas: number,
          readyReplicas: number,
          availableReplicas: number,
          serviceName: text,
          podTemplateHash: text,
          lastTransitionTime: text,
        }),
      ),
    }),
  },
);
export type Experiment = ObjectOf<typeof EXPERIMENTS>;

/** Whether the phase of an AnalysisRun, a measurement or an Experiment is final. */
export function isFinished(phase: string | undefined): boolean {
  return phase === 'Successful' || phase === 'Failed' || phase === 'Error' || phase === 'Inconclusive';
}

/** Of an Experiment's spec, or of the step that makes one: only a person can end it. */
export function isEndless(spec: { duration?: string; analyses?: { requiredForCompletion?: boolean }[] }): boolean {
  return !spec.duration && !spec.analyses?.some(({ requiredForCompletion }) => requiredForCompletion);
}
