import { recording } from '../../support/recordings.js';

/** A canary whose spec is altered, and which the controller then refuses in these words. */
export function refused(message, alter = (_scene) => {}) {
  const scene = recording('stuck/surge-and-unavailable-both-zero');
  scene.rollout.spec.strategy = { canary: {} };
  scene.rollout.status.conditions.find(({ type }) => type === 'InvalidSpec').message =
    `The Rollout "shop" is invalid: ${message}`;
  alter(scene);
  return scene;
}

/** The controller has seen the spec, and has no objection. */
export function accepted(scene) {
  const { status } = scene.rollout;
  status.conditions = status.conditions.filter(({ type }) => type !== 'InvalidSpec');
  return scene;
}

/** The controller refused it this many seconds ago. */
export function refusedAgo(scene, seconds) {
  scene.rollout.status.conditions.find(({ type }) => type === 'InvalidSpec').lastTransitionTime = scene.ago(seconds);
  return scene;
}

export async function severities(scene, id) {
  return (await scene.findings(id)).map(({ severity }) => severity);
}
