import { expect, test } from 'vitest';
import { cli, scratchFile } from '../support/cli.js';
import { sandbox } from './support/cluster.js';

const conclusions = ({ stdout }) => {
  const { verdict, traffic, findings, skipped } = JSON.parse(stdout).rollouts[0];
  const denied = skipped.filter(({ cause }) => cause === 'forbidden');
  return { verdict, traffic, findings: findings.map(({ key, severity }) => [key, severity]), denied };
};

test.each([
  'founding/ping-pong-stable-selects-canary',
  'founding/ephemeral-label-blocks-update',
  'stuck/active-service-missing',
])('a capture of %s gives what the cluster gave, with what could not be read', async (name) => {
  const box = await sandbox();
  await box.seed(name);
  const viewer = await box.as('view');
  const [live, capture] = await Promise.all([
    viewer.run(['doctor', 'shop', '-o', 'json']),
    viewer.run(['capture', 'shop', '-v', '1']),
  ]);
  expect(capture.code).toBe(0);
  expect(capture.stderr).toMatch(/\/rollouts\/shop/);
  expect(capture.stderr).not.toMatch(/\/secrets/);
  const file = scratchFile('shop.yaml', capture.stdout);
  const replayed = await cli(['doctor', '-f', file, '-o', 'json']);
  expect(conclusions(replayed)).toEqual(conclusions(live));
  expect(conclusions(replayed).denied).not.toEqual([]);
  expect(replayed.code).toBe(live.code);

  const withoutAges = ({ stdout }) =>
    stdout
      .split('\n')
      .filter((line) => /[├└]/.test(line))
      .map((line) => line.split(/ +/).filter((word) => !/^\d+[smh]/.test(word)));
  const [shown, saved] = await Promise.all([viewer.run(['get', 'shop']), cli(['get', 'shop', '-f', file])]);
  expect(withoutAges(saved)).toEqual(withoutAges(shown));
});
