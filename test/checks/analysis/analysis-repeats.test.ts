import { expect, test } from 'vitest';
import { only, stuck } from '../../support/stalls.js';

const ID = 'analysis-repeats';

function withEarlierRuns(phase) {
  const scene = stuck('analysis-running-after-one-error');
  const { apiVersion, kind, metadata } = scene.one('AnalysisRun');
  for (const counter of [1, 2, 3, 4]) {
    const name = `${metadata.name}.${counter}`;
    scene.add({
      apiVersion,
      kind,
      metadata: { ...metadata, name, uid: name, creationTimestamp: scene.ago(10) },
      status: { phase },
    });
  }
  return scene;
}

test('fires on run after run for one step', async () => {
  expect((await only(withEarlierRuns('Successful'), ID)).summary).toMatch(/started \d AnalysisRuns for one step/);
});

test('is silent on retries after failures', async () => {
  expect(await withEarlierRuns('Failed').findings(ID)).toEqual([]);
});

test('fires on Experiments that repeat during a manual pause, until the step has ended', async () => {
  const scene = stuck('experiment-running');
  scene.rollout.spec.paused = true;
  const { apiVersion, kind, metadata } = scene.one('Experiment');
  for (const name of [1, 2, 3, 4].map((counter) => `${metadata.name}-${counter}`)) {
    scene.add({ apiVersion, kind, metadata: { ...metadata, name, uid: name, creationTimestamp: scene.ago(10) } });
  }
  expect((await only(scene, ID)).fix.steps).toEqual([{ rollouts: ['resume', 'shop'] }]);
  scene.rollout.status.currentStepIndex = 1;
  expect(await scene.findings(ID)).toEqual([]);
});
