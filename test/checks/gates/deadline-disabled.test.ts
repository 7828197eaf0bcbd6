import { expect, test } from 'vitest';
import { alarms, only, stuck } from '../../support/stalls.js';

const ID = 'deadline-disabled';

const leftover = () => stuck('leftover-annotation-disables-deadline');

test('follows the cause of the stall, and says what removing the annotation does', async () => {
  expect(await alarms(leftover())).toEqual(['pod-not-ready', ID]);
  const { fix } = await only(leftover(), ID);
  expect(fix.summary).toContain('aborts the update');
  expect(fix.steps[0].patch).toMatchObject({
    name: 'shop-7f856f846b',
    body: { metadata: { annotations: { 'scale-down-deadline': null } } },
  });
});

test('is silent within the deadline', async () => {
  const scene = leftover();
  scene.rollout.spec.progressDeadlineSeconds = 600;
  expect(await alarms(scene)).toEqual([]);
});
