import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';
import type { Comparison, Revision } from '../rollout/history.js';
import { healthOfPhase } from '../rollout/tree-node.js';
import { joinSpans, type Line, type Tone, toned } from './line.js';
import { table } from './table.js';
import { ageOf, statusCell, tagSpan } from './tree.js';

const DIFF_TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'active' };

function noteOf({ failure, formerly }: Revision): Line {
  const notes = [
    ...(failure ? [toned('bad', failure)] : []),
    ...(formerly.length > 0 ? [`was revision ${formerly.join(', ')}`] : []),
  ];
  return joinSpans(notes, '; ');
}

export function revisionLines(revisions: Revision[], now: number): Line[] {
  const rows = revisions.map((it) => [
    String(it.revision),
    it.roles.length > 0 ? joinSpans(it.roles.map(tagSpan), ',') : '-',
    String(it.pods),
    ageOf(it.createdAt, now) || '-',
    it.images.join(',') || '-',
    it.analysis ? statusCell(it.analysis, healthOfPhase(it.analysis) ?? 'idle') : '-',
    it.changeCause ?? '-',
    noteOf(it),
  ]);
  const noted = revisions.some((it) => noteOf(it).length > 0) ? ['NOTE'] : [];
  return table([['REVISION', 'ROLE', 'PODS', 'AGE', 'IMAGES', 'ANALYSIS', 'CHANGE-CAUSE', ...noted], ...rows]);
}

/** A unified diff from the current template to the chosen one: what `undo` to it would change. Empty if nothing. */
export function unifiedDiffOf({ current, chosen }: Comparison): string[] {
  const [before = '', after = ''] = [current, chosen].map(({ template }) =>
    dump(template, { sortKeys: true, noRefs: true, lineWidth: -1 }),
  );
  const body = structuredPatch('', '', before, after, '', '', { context: 3 }).hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return body.length > 0
    ? [`--- revision ${current.revision} (current)`, `+++ revision ${chosen.revision}`, ...body]
    : [];
}

export function comparisonLines(comparison: Comparison): Line[] {
  const { current, chosen } = comparison;
  const diff = unifiedDiffOf(comparison);
  if (diff.length > 0) return diff.map((line) => [toned(DIFF_TONES[line.charAt(0)], line)]);
  const sameness = chosen.revision === current.revision ? 'is' : 'has the same pod template as';
  return [[`Revision ${chosen.revision} ${sameness} the current one.`]];
}
