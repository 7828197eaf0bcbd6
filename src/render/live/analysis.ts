import type { MeasurementView, MetricView } from '../../rollout/metrics.js';
import { healthOfPhase } from '../../rollout/tree-node.js';
import { type Line, type Span, type Tone, toned } from '../line.js';
import { table } from '../table.js';
import { healthIcon } from '../tree.js';
import { clip } from './fit.js';

const LEVELS = '▁▂▃▄▅▆▇';
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[+-]?\d+)?`;
const TONES: Record<string, Tone> = { Successful: 'good', Failed: 'bad', Inconclusive: 'caution' };

/** A bare number, or the list of one that Prometheus gives. */
function numberIn({ value }: MeasurementView): number | undefined {
  const amount = Number(new RegExp(String.raw`^\[?"?(${NUMBER})"?\]?$`, 'i').exec(value?.trim() ?? '')?.[1]);
  return Number.isFinite(amount) ? amount : undefined;
}

function thresholdsOf({ successCondition, failureCondition }: MetricView): number[] {
  const bounds = `${successCondition} ${failureCondition}`.matchAll(new RegExp(String.raw`[<>]=?\s*(${NUMBER})`, 'g'));
  return [...bounds].map(([, bound]) => Number(bound)).filter(Number.isFinite);
}

/** The scale takes in the condition's bounds, so noise far from them stays flat. What has no number gets its icon. */
function sparkline(metric: MetricView, most: number): Line {
  const shown = metric.measurements.slice(-most);
  const scale = [...shown.flatMap((measurement) => numberIn(measurement) ?? []), ...thresholdsOf(metric)];
  const [low, high] = [Math.min(...scale), Math.max(...scale)];
  const taken = shown.map((measurement): Span => {
    const amount = numberIn(measurement);
    if (amount === undefined) return healthIcon(healthOfPhase(measurement.phase));
    const level = high > low ? Math.round(((amount - low) / (high - low)) * (LEVELS.length - 1)) : 3;
    return toned(TONES[measurement.phase], LEVELS.charAt(level));
  });
  const { successful, failed, inconclusive } = metric.totals;
  const running = shown.filter(({ phase }) => phase === 'Running').length;
  const toCome = metric.phase === 'Running' ? (metric.count ?? 0) - successful - failed - inconclusive - running : 0;
  return [...taken, toned('muted', '·'.repeat(Math.max(0, Math.min(toCome, most - taken.length))))];
}

function latestOf({ measurements }: MetricView): Span {
  const latest = measurements.findLast(({ phase }) => phase !== 'Running');
  if (!latest) return toned('muted', '-');
  const amount = numberIn(latest);
  // Rounding must not put a value on the bound that it has just missed.
  const text = amount === undefined ? latest.value || latest.phase : String(Number(amount.toPrecision(6)));
  return toned(latest.phase === 'Successful' ? 'strong' : (TONES[latest.phase] ?? 'bad'), text);
}

function conditionOf({ successCondition, failureCondition, measurements, limits, totals, dryRun }: MetricView): Span {
  const latest = measurements.at(-1);
  if (latest?.phase === 'Error' && latest.message) return latest.message;
  const parts = [
    dryRun && 'dry run',
    successCondition && `needs ${successCondition}`,
    failureCondition && `fails if ${failureCondition}`,
    totals.failed > 0 && limits.failed && `${limits.failed} may fail`,
  ];
  return toned('muted', parts.filter(Boolean).join('; ').replace(/\s+/g, ' '));
}

/** Without colour, the sparkline does not tell which measurements missed. */
function setbacksOf({ totals: { failed, inconclusive } }: MetricView): Line {
  return [
    toned('bad', failed > 0 ? `✖ ${failed}  ` : ''),
    toned('caution', inconclusive > 0 ? `? ${inconclusive}  ` : ''),
  ];
}

/** A line for each metric, those with setbacks first. */
export function analysisLines(metrics: MetricView[], width: number): Line[] {
  const setbacks = ({ totals }: MetricView): number => Number(totals.failed + totals.inconclusive + totals.error > 0);
  const rows = metrics
    .toSorted((a, b) => setbacks(b) - setbacks(a))
    .map((metric) => [
      clip([healthIcon(healthOfPhase(metric.phase)), ` ${metric.name}`], Math.floor(width * 0.3)),
      sparkline(metric, width < 100 ? 10 : 20),
      clip([latestOf(metric)], Math.max(10, Math.floor(width / 7))),
      [...setbacksOf(metric), conditionOf(metric)],
    ]);
  return table(rows);
}
