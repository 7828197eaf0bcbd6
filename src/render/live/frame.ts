import { formatSpan, formatTime } from '../../model/time.js';
import { joinSpans, type Line, plainText, toned, widthOf } from '../line.js';
import { clip, type Size, spread } from './fit.js';

/** What is on the screen. */
export interface Frame {
  lines: Line[];
  /** The row of the cursor. */
  highlighted?: number;
}

/** Where the data comes from, and how far it can be trusted. */
export interface Liveness {
  origin: 'cluster' | 'files';
  /** The context and the namespace. */
  place: string;
  now: number;
  disconnected?: { since: number; reason: string };
}

export type KeyHint = [key: string, action: string];

function hintsLine(hints: KeyHint[]): Line {
  return hints.flatMap(([key, action], index) => [
    index > 0 ? '  ' : '',
    toned('strong', key),
    toned('muted', ` ${action}`),
  ]);
}

function outageLines({ disconnected, now }: Liveness): Line[] {
  if (!disconnected) return [];
  const age = formatSpan(now - disconnected.since);
  return [[toned('caution', '⚠ '), toned('strong', `reconnecting, data is ${age} old`), `: ${disconnected.reason}`]];
}

function stateOf({ origin, disconnected, now }: Liveness): Line {
  if (origin === 'files') return [toned('muted', `• as of ${formatTime(now)}`)];
  return [disconnected ? toned('caution', '○ offline') : toned('good', '● live')];
}

/** The place matters more than the keys, so hints go until it fits. The last hint, the way to the others, stays. */
function footerLine(liveness: Liveness, hints: KeyHint[], width: number): Line {
  const left = [...stateOf(liveness), '  ', liveness.place];
  const shown = [...hints];
  while (shown.length > 1 && widthOf([...left, ...hintsLine(shown)]) + 2 > width) shown.splice(-2, 1);
  const right = hintsLine(shown);
  return spread(clip(left, width - widthOf(right) - 2), right, width);
}

/** Adds the footer and, while the connection is lost, a banner. Old data loses its colours, so as not to look live. */
export function framed(size: Size, liveness: Liveness, hints: KeyHint[], body: (size: Size) => Frame): Frame {
  const banner = outageLines(liveness);
  const footer = size.rows > 3 ? [footerLine(liveness, hints, size.columns)] : [];
  const rows = size.rows - banner.length - footer.length;
  const { lines, highlighted } = body({ ...size, rows });
  const filled = Array.from({ length: rows }, (_, row) => lines[row] ?? []);
  return {
    lines: [
      ...banner,
      ...(banner.length > 0 ? filled.map((line) => [toned('muted', plainText(line))]) : filled),
      ...footer,
    ],
    highlighted: highlighted === undefined ? undefined : highlighted + banner.length,
  };
}

/** What stays in the scrollback. It leaves room for a last message and the prompt, so that its top stays in sight. */
export function partingLines(size: Size, liveness: Liveness, body: (size: Size) => Line[]): Line[] {
  const banner = outageLines(liveness);
  const time = formatTime(liveness.disconnected?.since ?? liveness.now);
  const lines = body({ ...size, rows: Math.max(1, size.rows - banner.length - 3) });
  const stamp = joinSpans([toned('muted', `As of ${time}`), toned('muted', liveness.place)], '  ');
  return [...banner, ...lines, stamp].map((line) => clip(line, size.columns));
}
