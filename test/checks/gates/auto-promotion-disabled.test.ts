import { expect, test } from 'vitest';
import { asManifest, only, stuck } from '../../support/stalls.js';

const ID = 'auto-promotion-disabled';

test('offers a promotion only when a preview waits', async () => {
  const scene = stuck('auto-promotion-timer-never-fires');
  expect((await only(scene, ID)).fix.steps).toEqual([{ rollouts: ['promote', 'shop'] }]);
  expect((await only(asManifest(scene), ID)).fix.steps).toBeUndefined();
});

test.each(['blue-green-timer-running', 'blue-green-waits-for-promotion'])('is silent on %s', async (name) => {
  expect(await stuck(name).findings(ID)).toEqual([]);
});
