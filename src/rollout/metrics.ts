import type { AnalysisRun, Argument, Measurement, Metric, MetricResult } from '../model/kinds/analysis.js';
import { isRecord } from '../model/shape.js';

export interface MeasurementView {
  phase: string;
  value: string | null;
  message: string;
  job: string | null;
  startedAt: string | null;
  finishedAt: string | null;
}

/** One metric of a run, with its arguments filled in. This is JSON output too, so each field is a promise. */
export interface MetricView {
  name: string;
  phase: string;
  message: string;
  /** Its result does not count towards the run's. */
  dryRun: boolean;
  provider: string | null;
  query: string | null;
  successCondition: string | null;
  failureCondition: string | null;
  initialDelay: string | null;
  interval: string | null;
  /** How many measurements are planned; null if they go on until the run is stopped, or the number is not known. */
  count: number | null;
  /** How many of each outcome the metric survives, and how many successes in a row it needs. Null if not in force. */
  limits: {
    failed: number | null;
    inconclusive: number | null;
    consecutiveErrors: number | null;
    consecutiveSuccesses: number | null;
  };
  totals: { successful: number; failed: number; inconclusive: number; error: number };
  /** Oldest first. The controller keeps only the latest. */
  measurements: MeasurementView[];
}

const DEFAULT_CONSECUTIVE_ERROR_LIMIT = 4;
/** Where providers keep what they ask. Their other fields may hold credentials. */
const QUERY_FIELDS = ['query', 'formula', 'url'];

/** An argument that comes from a Secret has no value here, so its placeholder stays. */
function withArguments(text: string, args: Argument[] = []): string {
  return text.replace(
    /\{\{\s*args\.(.*?)\s*\}\}/g,
    (placeholder, name) => args.find((arg) => arg.name === name)?.value ?? placeholder,
  );
}

function providerOf({ provider = {} }: Metric): { name: string | null; query: string | undefined } {
  const [name = null, settings = {}] = Object.entries(provider)[0] ?? [];
  const [plugin, pluginSettings] = (name === 'plugin' && Object.entries(settings)[0]) || [];
  const holder = isRecord(pluginSettings) ? pluginSettings : settings;
  const query = QUERY_FIELDS.map((field) => holder[field]).find((value) => typeof value === 'string');
  return { name: plugin ?? name, query };
}

function measurementView(measurement: Measurement): MeasurementView {
  const { phase = '', value = null, message = '', metadata, startedAt = null, finishedAt = null } = measurement;
  return { phase, value, message, job: metadata?.['job-name'] ?? null, startedAt, finishedAt };
}

function metricView(metric: Metric, result: MetricResult, args: Argument[] | undefined): MetricView {
  const text = (value: string | undefined): string | null => (value ? withArguments(value, args) : null);
  const amount = (value: string | number | undefined, fallback: number): number | null => {
    const resolved = withArguments(String(value ?? fallback), args);
    return /^\d+$/.test(resolved) ? Number(resolved) : null;
  };
  const { phase = 'Pending', message = '', dryRun = false, measurements = [] } = result;
  const { successful = 0, failed = 0, inconclusive = 0, error = 0 } = result;
  const provider = providerOf(metric);
  const count = amount(metric.count, 0);
  return {
    ...{ name: text(metric.name) ?? '', phase, message, dryRun },
    provider: provider.name,
    query: text(provider.query),
    successCondition: text(metric.successCondition),
    failureCondition: text(metric.failureCondition),
    initialDelay: text(metric.initialDelay),
    interval: text(metric.interval),
    count: count === 0 && !metric.interval ? 1 : count || null,
    limits: {
      failed: amount(metric.failureLimit, 0),
      inconclusive: amount(metric.inconclusiveLimit, 0),
      consecutiveErrors: amount(metric.consecutiveErrorLimit, DEFAULT_CONSECUTIVE_ERROR_LIMIT),
      consecutiveSuccesses: amount(metric.consecutiveSuccessLimit, 0) || null,
    },
    totals: { successful, failed, inconclusive, error },
    measurements: measurements.map(measurementView),
  };
}

/** In the order of the spec. */
export function metricsOf({ spec = {}, status = {} }: AnalysisRun): MetricView[] {
  return (spec.metrics ?? []).map((metric) => {
    const names = [metric.name, withArguments(metric.name ?? '', spec.args)];
    return metricView(metric, status.metricResults?.find(({ name }) => names.includes(name)) ?? {}, spec.args);
  });
}
