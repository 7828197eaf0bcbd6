import { expect, test } from 'vitest';
import { only, stuck } from '../../support/stalls.js';

const ID = 'pause-blocks-promotion';

test('says to resume, and that Git holds the pause if it does', async () => {
  const scene = stuck('manual-pause-outlasts-full-promotion');
  expect((await only(scene, ID)).text).not.toContain('Git');
  scene.rollout.metadata.managedFields.push({
    manager: 'argocd-controller',
    fieldsV1: { 'f:spec': { 'f:paused': {} } },
  });
  expect((await only(scene, ID)).text).toContain('unset it in Git');
});

test('is silent on a plain manual pause', async () => {
  expect(await stuck('canary-paused-by-hand').findings(ID)).toEqual([]);
});
