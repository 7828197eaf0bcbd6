import { expect, test } from 'vitest';
import { CHECKS } from '../../src/doctor/registry.js';
import { cli } from '../support/cli.js';

test('lists every check', async () => {
  const { stdout } = await cli(['explain']);
  expect(stdout.match(/^ {2}\S+/gm).map((id) => id.trim())).toEqual(expect.arrayContaining(CHECKS.map(({ id }) => id)));
});

test('prints the whole entry of one', async () => {
  const { doc } = CHECKS.find(({ id }) => id === 'service-not-pinned');
  const prose = (await cli(['explain', 'service-not-pinned'])).stdout.replace(/\s+/g, ' ');
  for (const part of Object.values(doc)) expect(prose).toContain(part);
});

test('suggests the id that was meant', async () => {
  const { stderr, code } = await cli(['explain', 'service-not-pined']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('Did you mean service-not-pinned')]);
});
