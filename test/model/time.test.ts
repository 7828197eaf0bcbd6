import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSpan, HOUR, MINUTE, parseDuration, SECOND } from '../../src/model/time.js';

test.each([
  ['0', 0],
  ['300ms', 300],
  ['1.5h', 90 * MINUTE],
  ['1h30m', 90 * MINUTE],
  ['-5s', -5 * SECOND],
  ['.5s', 500],
])('%s is a duration', (text, length) => expect(parseDuration(text)).toBe(length));

test.each(['', '90', '1d', '5 m', 'm', '1h30', '1s-', '1e3s', '9999999h'])('"%s" is not a duration', (text) =>
  expect(parseDuration(text)).toBeUndefined(),
);

test('a duration is the sum of its terms', () => {
  const part = fc.nat(999);
  const adds = (h, m, s) => parseDuration(`${h}h${m}m${s}s`) === h * HOUR + m * MINUTE + s * SECOND;
  fc.assert(fc.property(part, part, part, adds), { seed: 1 });
});

test('any text gives a finite duration or none', () => {
  const nearMisses = fc.string({ unit: fc.constantFrom(...'0123456789.+-smhnuµ e') });
  const sound = (text) => Number.isFinite(parseDuration(text) ?? 0);
  fc.assert(fc.property(fc.oneof(nearMisses, fc.string()), sound), { seed: 1, numRuns: 2000 });
});

test.each([
  [-5 * SECOND, '0s'],
  [119 * SECOND, '119s'],
  [2 * MINUTE, '2m'],
  [599 * SECOND, '9m59s'],
  [179 * MINUTE, '179m'],
  [479 * MINUTE, '7h59m'],
  [47 * HOUR, '47h'],
  [191 * HOUR, '7d23h'],
  [729 * 24 * HOUR, '729d'],
  [9 * 365 * 24 * HOUR, '9y'],
])('%i ms reads %s, as in kubectl', (span, text) => expect(formatSpan(span)).toBe(text));
