import { formatSpan, timeOf } from '../model/time.js';
import type { Health, TreeNode } from '../rollout/tree-node.js';
import { joinSpans, type Line, type Span, type Tone, toned } from './line.js';
import { type Cell, table } from './table.js';

const KIND_ICONS: Record<TreeNode['kind'], string> = {
  Rollout: '⟳',
  Revision: '#',
  ReplicaSet: '⧉',
  Pod: '□',
  Experiment: 'Σ',
  AnalysisRun: 'α',
  Job: '⊞',
};

const HEALTH_MARKS: Record<Health, [icon: string, tone?: Tone]> = {
  good: ['✔', 'good'],
  busy: ['◌', 'active'],
  unready: ['◌', 'caution'],
  failed: ['✖', 'bad'],
  error: ['⚠', 'bad'],
  unknown: ['?', 'caution'],
  pending: ['◷', 'caution'],
  paused: ['॥'],
  idle: ['•'],
};

export function healthIcon(health: Health | null): Span {
  const [icon, tone] = health ? HEALTH_MARKS[health] : [' '];
  return toned(tone, icon);
}

export function statusCell(status: string, health: Health | null): Line {
  return status ? [healthIcon(health), ` ${status}`] : [];
}

function toneOfTag(tag: string | undefined): Tone | undefined {
  if (tag === undefined) return undefined;
  if (tag === 'stable' || tag === 'active') return 'good';
  return tag === 'canary' ? 'caution' : 'active';
}

export function tagSpan(tag: string): Span {
  return toned(toneOfTag(tag), tag);
}

export function ageOf(timestamp: string | null | undefined, now: number): string {
  const time = timeOf(timestamp ?? undefined);
  return time === undefined ? '' : formatSpan(now - time);
}

function infoCell({ roles = [], scaleDownAt, containers, measurements }: TreeNode, now: number): Line {
  const info = roles.map(tagSpan);
  const deadline = timeOf(scaleDownAt);
  if (deadline !== undefined) info.push(`delay:${deadline > now ? formatSpan(deadline - now) : 'passed'}`);
  if (containers) info.push(`ready:${containers.ready}/${containers.total}`);
  if (containers?.restarts) info.push(`restarts:${containers.restarts}`);
  if (measurements) {
    const { successful: good, failed, inconclusive: unknown, error } = measurements;
    for (const [health, amount] of Object.entries({ good, failed, unknown, error })) {
      const [icon, tone] = HEALTH_MARKS[health as Health];
      if (amount > 0) info.push(toned(tone, `${icon} ${amount}`));
    }
  }
  return joinSpans(info, ',');
}

/** Each node in the order in which it is drawn, with the branches that lead to it. */
export function branchesOf<N extends { children: N[] }>(
  node: N,
  own = '',
  inherited = '',
): { node: N; branch: string }[] {
  const below = node.children.flatMap((child, index) =>
    index === node.children.length - 1
      ? branchesOf(child, `${inherited}└──`, `${inherited}   `)
      : branchesOf(child, `${inherited}├──`, `${inherited}│  `),
  );
  return [{ node, branch: own }, ...below];
}

/** The cells under NAME, KIND, STATUS, AGE and INFO. */
export function treeRow(node: TreeNode, branch: string, now: number): Cell[] {
  const name = [branch, `${KIND_ICONS[node.kind]} `, toned(toneOfTag(node.roles?.[0]), node.name)];
  if (node.kind === 'Revision') return [name];
  return [name, node.kind, statusCell(node.status, node.health), ageOf(node.createdAt, now), infoCell(node, now)];
}

export function treeLines(root: TreeNode, now: number): Line[] {
  const rows = branchesOf(root).map(({ node, branch }) => treeRow(node, branch, now));
  return table([['NAME', 'KIND', 'STATUS', 'AGE', 'INFO'], ...rows]);
}
