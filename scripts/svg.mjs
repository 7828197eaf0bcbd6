// Draws the text of a terminal, with its colours, as an SVG.
import stringWidth from 'string-width';

const [CELL, LINE, MARGIN] = [8.4, 19, 16];
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const THEMES = {
  dark: { paper: '#0d1117', ink: '#e6edf3', 31: '#ff7b72', 32: '#3fb950', 33: '#d29922', 36: '#39c5cf' },
  light: { paper: '#ffffff', ink: '#1f2328', 31: '#cf222e', 32: '#116329', 33: '#9a6700', 36: '#1b7c83' },
};
const STYLES = {
  0: { colour: 'ink', bold: false, dim: false, inverse: false },
  1: { bold: true },
  2: { dim: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  27: { inverse: false },
  39: { colour: 'ink' },
};
/** Fonts leave gaps between these, where a terminal draws them to fill the cell. As `[height, opacity]`. */
const BLOCKS = {
  ...Object.fromEntries([...'▁▂▃▄▅▆▇█'].map((block, index) => [block, [(index + 1) / 8, 1]])),
  '▒': [1, 0.6],
  '░': [1, 0.3],
};

/** Many fonts lack these. */
const OUTLINES = { '⧉': 'm0 8h6v6h-6zm2.5-2.5h6v6h-6z', '॥': 'm2.5 5v10m3.5 0v-10' };

const round = (amount) => Math.round(amount * 10) / 10;

/** Pieces that each start at a known column, so that a symbol from another font cannot shift the rest. */
function* piecesOf(screen) {
  let style = STYLES[0];
  for (const [row, line] of screen.entries()) {
    let column = 0;
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colours are escape sequences
    for (const [text, codes] of line.matchAll(/\x1b\[([\d;]*)m|[ -~]+|./gu)) {
      if (codes === undefined) {
        yield { ...style, text, row, column, width: stringWidth(text) };
        column += stringWidth(text);
      } else
        for (const code of codes.split(';'))
          style = { ...style, ...(STYLES[+code] ?? (code < 40 && { colour: code })) };
    }
  }
}

function drawn({ text, row, column, width, colour, bold, dim, inverse }, theme) {
  const [x, y] = [round(MARGIN + column * CELL), MARGIN + row * LINE];
  const box = (top, height, paint) =>
    `<rect x="${x}" y="${round(top)}" width="${round(width * CELL)}" height="${round(height)}" ${paint} shape-rendering="crispEdges"/>`;
  const fill = `fill="${inverse ? theme.paper : theme[colour]}"`;
  const behind = inverse ? box(y, LINE, `fill="${theme.ink}"`) : '';
  if (BLOCKS[text]) {
    const height = (LINE - 4) * BLOCKS[text][0];
    return behind + box(y + LINE - 2 - height, height, `${fill} opacity="${BLOCKS[text][1]}"`);
  }
  if (OUTLINES[text])
    return `${behind}<path d="M${x} ${y}${OUTLINES[text]}" fill="none" stroke="${inverse ? theme.paper : theme[colour]}"/>`;
  if (!text.trim()) return behind;
  const content = text.trim().replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const start = round(x + text.search(/\S/) * CELL);
  const length = text.length > 1 ? ` textLength="${round(text.trim().length * CELL)}"` : '';
  const weight = `${bold ? ' font-weight="bold"' : ''}${dim ? ' opacity=".6"' : ''}`;
  return `${behind}<text x="${start}" y="${y + 14}" ${fill}${weight}${length}>${content}</text>`;
}

/** `text` is what `tmux capture-pane -e` prints. */
export function svgOf(text, columns, themeName = 'dark') {
  const theme = THEMES[themeName];
  const screen = text.replace(/\n$/, '').split('\n');
  const size = `width="${round(columns * CELL + 2 * MARGIN)}" height="${screen.length * LINE + 2 * MARGIN}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${FONTS}" font-size="14" xml:space="preserve">`,
    '<title>A Rollout in the live view</title>',
    `<rect ${size} rx="8" fill="${theme.paper}"/>`,
    ...[...piecesOf(screen)].map((piece) => drawn(piece, theme)).filter(Boolean),
    '</svg>\n',
  ].join('\n');
}
