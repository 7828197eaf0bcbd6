import { expect, test } from 'vitest';
import { alarms, controllerIsDown, only, resultOf, stuck } from '../../support/stalls.js';

const ID = 'analysis-stalled';

const anHourOn = () => stuck('analysis-running-after-one-error').later(3600);

test('fires when a measurement is long overdue', async () => {
  expect((await only(anHourOn(), ID)).summary).toContain('late with its next measurement');
});

test('fires on a dry-run-only run that never ends', async () => {
  const scene = anHourOn();
  Object.assign(resultOf(scene), { phase: 'Successful', dryRun: true });
  expect((await only(scene, ID)).text).toContain('all dry-run');
});

test('is silent within a long interval, and while a measurement is under way', async () => {
  const patient = anHourOn();
  patient.one('AnalysisRun').spec.metrics[0].interval = '2h';
  expect(await alarms(patient)).toEqual([]);
  const measuring = anHourOn();
  resultOf(measuring).measurements.push({ phase: 'Running', startedAt: measuring.ago(3000) });
  expect(await alarms(measuring)).toEqual([]);
});

test('does not blame the run when the controller is down', async () => {
  expect(await alarms(controllerIsDown(anHourOn()))).toEqual(['controller-not-running']);
});
