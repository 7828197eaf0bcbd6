import { expect, test } from 'vitest';
import { refLabel } from '../src/model/object.js';
import { RECORDINGS, recording } from './support/recordings.js';

const isNamed = (pattern, ref) =>
  pattern.endsWith('*') ? refLabel(ref).startsWith(pattern.slice(0, -1)) : refLabel(ref) === pattern;
const proseOf = ({ summary, evidence, fix }) => JSON.stringify([summary, evidence, fix]);

/** These faults lie in the controller's objects, which the recordings leave out; its checks' tests build their own. */
const liesInController = (name) => /\/(controller-|instance-id-|plugin-name-)/.test(name);

test.each(RECORDINGS.filter((name) => !liesInController(name)))('%s', async (name) => {
  const scene = recording(name);
  const { verdict, severity, blames, mentions = [], traffic = [] } = scene.info.expect;
  const report = await scene.diagnose();
  const [first] = report.findings.filter((finding) => finding.severity !== 'info');
  expect(verdict).toContain(report.verdict);
  if (severity) {
    expect(severity).toContain(first?.severity);
    expect(blames.filter((pattern) => isNamed(pattern, first.object))).not.toEqual([]);
    for (const pattern of mentions) expect(proseOf(first)).toMatch(new RegExp(pattern, 'i'));
  } else {
    expect(first).toBeUndefined();
  }
  for (const { route, ...shares } of traffic) {
    const close = Object.fromEntries(Object.entries(shares).map(([key, share]) => [key, expect.closeTo(share, 0)]));
    expect(report.ledger.rows.filter((row) => isNamed(route, row.route))).toContainEqual(
      expect.objectContaining(close),
    );
  }
});
