import { refLabel } from '../../model/object.js';
import { percent } from '../../model/wording.js';
import type { LedgerBackend, LedgerRow } from '../../traffic/ledger.js';
import { type Line, toned } from '../line.js';
import { table } from '../table.js';

function shareText(share: number | null): string {
  return share === null ? '-' : percent(share);
}

/** Rows of one object are told apart by their rule. */
export function routeName(row: LedgerRow, rows: LedgerRow[]): string {
  const name = refLabel(row.route);
  const ambiguous = rows.some((other) => other !== row && refLabel(other.route) === name);
  const details = [
    ambiguous && row.rule,
    row.purpose !== 'split' && !(ambiguous && row.rule.includes(row.purpose)) && `(${row.purpose})`,
  ];
  return [name, ...details.filter(Boolean)].join(' ');
}

function podsText({ readyPods }: LedgerBackend, settled: boolean): string {
  if (!readyPods) return 'pods unknown';
  const total = readyPods.new + readyPods.other;
  if (total === 0) return 'no ready pod';
  const kinds = Object.entries({ other: readyPods.other, [settled ? 'stable' : 'new']: readyPods.new });
  const counts = kinds.flatMap(([kind, amount]) => (amount > 0 ? [`${amount} ${kind}`] : []));
  return `${counts.join(' + ')} ${total === 1 ? 'pod' : 'pods'}`;
}

function backendsText({ backends, route }: LedgerRow, settled: boolean): string {
  const [only, second] = backends;
  if (only && !second && route.kind === 'Service' && only.name === route.name) return podsText(only, settled);
  return backends.map((it) => `${it.name} ${percent(it.share)} → ${podsText(it, settled)}`).join('; ');
}

/** `settled`: the newest revision is the stable one. */
export function ledgerLines(rows: LedgerRow[], settled: boolean): Line[] {
  if (rows.length === 0) return [];
  const anyUnserved = rows.some(({ unserved }) => unserved);
  const headings = ['ROUTE', 'INTENDED', 'CONFIGURED', 'EFFECTIVE', ...(anyUnserved ? ['UNSERVED'] : []), 'BACKENDS'];
  const body = rows.map((row) => {
    const { intended, configured, effective, unserved } = row;
    const strays = intended !== null && effective !== null && Math.abs(intended - effective) >= 1;
    return [
      routeName(row, rows),
      shareText(intended),
      shareText(configured),
      toned(strays ? 'caution' : undefined, shareText(effective)),
      ...(anyUnserved ? [toned(unserved ? 'bad' : undefined, shareText(unserved))] : []),
      backendsText(row, settled),
    ];
  });
  return table([headings, ...body]);
}
