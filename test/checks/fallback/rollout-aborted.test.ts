import { expect, test } from 'vitest';
import { abortedFor, alarms, only, stuck, verdictOf } from '../../support/stalls.js';

const ID = 'rollout-aborted';

const timedOut = () => stuck('deadline-aborts-unready-canary');

test('an abort by hand is info', async () => {
  const scene = stuck('canary-aborted-by-hand');
  expect([(await only(scene, ID)).severity, await verdictOf(scene)]).toEqual(['info', 'aborted']);
});

test('a deadline is an error, with what Events tell of the pods that are gone', async () => {
  expect(await only(timedOut(), ID)).toMatchObject({
    impact: 'aborted',
    text: expect.stringContaining('Readiness probe failed'),
  });
});

test("an older controller's deadline is known by its Event, unless that is of an earlier attempt", async () => {
  const scene = abortedFor(timedOut(), '');
  expect(await alarms(scene)).toEqual([ID]);
  scene.rollout.status.abortedAt = scene.ago(1);
  expect(await alarms(scene)).toEqual([]);
});

test("quotes the controller when the analysis's run cannot be read", async () => {
  const scene = stuck('analysis-fails-on-real-values').remove('AnalysisRun');
  expect(await only(scene, ID)).toMatchObject({
    impact: 'aborted',
    text: expect.stringContaining('"success-rate" assessed Failed'),
  });
});
