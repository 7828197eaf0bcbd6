import type { Origin } from '../rollout/origin.js';
import { healthOfPhase } from '../rollout/tree-node.js';
import { field } from './header.js';
import type { Line } from './line.js';
import { statusCell } from './tree.js';

interface Run extends Origin {
  name: string;
  namespace: string;
  phase: string;
  message: string;
}

/** The top of `get` for an Experiment or an AnalysisRun. */
export function runHeaderLines({ name, namespace, phase, message, owner, revision }: Run): Line[] {
  return [
    field('Name', name),
    field('Namespace', namespace),
    field('Status', ...statusCell(phase, healthOfPhase(phase))),
    ...(message ? [field('Message', message)] : []),
    ...(owner ? [field('Owner', `${owner.kind}/${owner.name}${revision ? `, revision ${revision}` : ''}`)] : []),
  ];
}
