import { expect, test } from 'vitest';
import { alarms, only, stuck, verdictOf } from '../../support/stalls.js';

const ID = 'analysis-inconclusive';

const undecided = () => stuck('analysis-value-between-pass-and-fail');

test('gives the value and both conditions, and leaves the Rollout waiting', async () => {
  expect((await only(undecided(), ID)).text).toMatch(/0\.93.*>= 0\.95 and fails if result\[0\] < 0\.9/s);
  expect(await verdictOf(undecided())).toBe('waiting');
});

test('says that a Job without its image tested nothing', async () => {
  const scene = stuck('analysis-job-cannot-pull-image');
  expect((await only(scene, ID)).summary).toMatch(/smoke-test:missing, so nothing was tested/);
  expect(await alarms(scene)).toEqual([ID]);
});

test('still warns when the run cannot be read', async () => {
  expect((await only(undecided().remove('AnalysisRun'), ID)).object.kind).toBe('Rollout');
});

test('is no alarm for a metric without conditions', async () => {
  const scene = undecided();
  scene.one('AnalysisRun').spec.metrics = [{ name: 'success-rate' }];
  expect((await only(scene, ID)).severity).toBe('info');
});

test('is silent once someone has answered', async () => {
  const scene = undecided();
  scene.rollout.status.pauseConditions = [];
  expect(await scene.findings(ID)).toEqual([]);
});
