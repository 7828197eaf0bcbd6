import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSelector, matches, parseSelector } from '../../src/model/selector.js';

const labels = { app: 'shop', 'example.com/tier': 'web' };

test.each([
  ['', true],
  ['app=shop', true],
  ['app==shop, example.com/tier=web', true],
  ['app!=shop', false],
  ['team!=payments', true],
  ['app in (cart, shop),!team', true],
  ['app notin (cart,shop)', false],
  ['team', false],
  ['constructor', false],
])('"%s" matches: %s', (selector, expected) => expect(matches(parseSelector(selector), labels)).toBe(expected));

test.each(['app=shop,', 'app in shop', '=shop', 'app in (a', 'a=b=c'])('"%s" is refused', (selector) =>
  expect(() => parseSelector(selector)).toThrow(/not a label selector term/),
);

const key = fc.constantFrom('app', 'tier', 'example.com/team');
const value = fc.constantFrom('a', 'b', 'v1.2');

test('a selector means the same after it is written and read back', () => {
  const requirement = fc.oneof(
    fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.array(value, { minLength: 1 }) }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const selectors = fc.record({
    matchLabels: fc.dictionary(key, value),
    matchExpressions: fc.array(requirement, { maxLength: 2 }),
  });
  const agrees = (selector, on) => matches(parseSelector(formatSelector(selector)), on) === matches(selector, on);
  fc.assert(fc.property(selectors, fc.dictionary(key, value), agrees), { seed: 1, numRuns: 500 });
});

test('any text is read, or refused with the term at fault', () => {
  const texts = fc.array(fc.constantFrom('app', 'a', ' in ', ' notin ', ...'(),=! /')).map((parts) => parts.join(''));
  const readOrRefused = (text) => {
    try {
      return typeof matches(parseSelector(text), labels) === 'boolean';
    } catch (error) {
      return error.message.includes('not a label selector term');
    }
  };
  fc.assert(fc.property(fc.oneof(texts, fc.string()), readOrRefused), { seed: 1, numRuns: 2000 });
});
