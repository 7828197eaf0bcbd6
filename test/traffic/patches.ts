import { applyPatch } from 'rfc6902';

function merge(target, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) delete target[key];
    else if (typeof value === 'object' && !Array.isArray(value)) target[key] = merge(target[key] ?? {}, value);
    else target[key] = value;
  }
  return target;
}

/** Carries out the patches of a finding's fix on the scene. */
export function applyFix(scene, { fix }) {
  for (const { patch } of fix.steps) {
    const target = scene.one(patch.kind.kind, patch.name);
    if (!Array.isArray(patch.body)) merge(target, patch.body);
    else {
      const failure = applyPatch(target, structuredClone(patch.body)).find(Boolean);
      if (failure) throw failure;
    }
  }
  return scene;
}
