import { expect, test } from 'vitest';
import { only, resultOf, stuck } from '../../support/stalls.js';

const ID = 'analysis-near-limit';

const running = () => stuck('analysis-running-after-one-error');

test('counts errors in a row, and failures, against their limits', async () => {
  const scene = running();
  resultOf(scene).consecutiveError = 3;
  expect(await only(scene, ID)).toMatchObject({
    severity: 'info',
    summary: expect.stringContaining('3 errors in a row, with 4 allowed'),
  });
  Object.assign(resultOf(scene), { consecutiveError: 0, failed: 1 });
  scene.one('AnalysisRun').spec.metrics[0].failureLimit = 2;
  expect((await only(scene, ID)).summary).toContain('1 failed measurement, with 2 allowed');
  Object.assign(resultOf(scene).measurements[0], { phase: 'Failed', value: '[0.5]' });
  expect((await only(scene, ID)).evidence.at(-1)).toMatch(/: 0\.5 \(failed\)$/);
});

test('is silent on an error that has passed, and on a dry run', async () => {
  const scene = running();
  expect(await scene.findings(ID)).toEqual([]);
  Object.assign(resultOf(scene), { consecutiveError: 3, dryRun: true });
  expect(await scene.findings(ID)).toEqual([]);
});
