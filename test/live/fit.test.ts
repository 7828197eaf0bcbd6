import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { plainText, toned } from '../../src/render/line.js';
import { clip, wrap, wrapCommand } from '../../src/render/live/fit.js';
import { shellCommand } from '../../src/render/shell.js';

const textFrom = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 60 }).map((it) => it.join(''));
const text = textFrom('a', 'word', ' ', '漢', '👩‍💻', 'e\u0301', '✔', '\x1b', '\n');
const line = fc.array(
  fc.oneof(
    text,
    text.map((it) => toned('bad', it)),
  ),
  { maxLength: 4 },
);
const SEEDED = { seed: 8, numRuns: 150 };

test('a clipped line fits, and is a start of the line', () => {
  fc.assert(
    fc.property(line, fc.integer({ min: 1, max: 90 }), (spans, width) => {
      const clipped = plainText(clip(spans, width));
      expect(stringWidth(clipped)).toBeLessThanOrEqual(width);
      expect(plainText(spans).startsWith(clipped.replace(/…$/, ''))).toBe(true);
      expect(clipped.endsWith('…')).toBe(stringWidth(plainText(spans)) > width);
    }),
    SEEDED,
  );
});

test('wrapping loses nothing but spaces, and every line fits', () => {
  fc.assert(
    fc.property(line, fc.integer({ min: 8, max: 90 }), (spans, width) => {
      const lines = wrap(spans, width, { hanging: 2 }).map(plainText);
      expect(Math.max(...lines.map((it) => stringWidth(it)))).toBeLessThanOrEqual(width);
      expect(lines.join('').replaceAll(' ', '')).toBe(plainText(spans).replaceAll(' ', ''));
    }),
    SEEDED,
  );
});

test('a command that is copied off the screen gives the shell the same words', () => {
  const word = textFrom('a', '-n', ' ', "'", '"', '\\', '{', '$x', '漢');
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), fc.integer({ min: 12, max: 40 }), (words, width) => {
      const lines = wrapCommand(shellCommand(['printf', '%s\\n', ...words]), width).map(plainText);
      expect(Math.max(...lines.map((it) => stringWidth(it)))).toBeLessThanOrEqual(width);
      expect(execFileSync('sh', ['-c', lines.join('\n')], { encoding: 'utf8' })).toBe(`${words.join('\n')}\n`);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});
