import fc from 'fast-check';

const WRONG_VALUES = [null, '', 'text', '{', -1, 0, 1e21, 0.5, true, [], [null], ['x'], [{}], {}, { name: 7 }];

/** Up to `most` damages, each to be aimed at some field by `damage`. */
export const damages = (most) =>
  fc.array(fc.record({ target: fc.noBias(fc.nat()), how: fc.noBias(fc.nat(WRONG_VALUES.length + 3)) }), {
    minLength: 1,
    maxLength: most,
    size: 'max',
  });

function placesIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  return Object.keys(node).flatMap((key) => [[node, key], ...(key === 'fieldsV1' ? [] : placesIn(node[key]))]);
}

/** Cuts, drops or retypes fields of the objects, in place. What identifies an object is spared. */
export function damage(objects, plan) {
  const identifies = ([parent, key]) =>
    objects.some(
      (object) =>
        (parent === object && key !== 'spec' && key !== 'status') || (parent === object.metadata && /^name/.test(key)),
    );
  const places = objects.flatMap(placesIn).filter((place) => !identifies(place));
  for (const { target, how } of plan) {
    const [parent, key] = places[target % places.length];
    if (!(key in parent)) continue;
    const value = parent[key];
    if (how < WRONG_VALUES.length) parent[key] = structuredClone(WRONG_VALUES[how]);
    else if (how % 2 && value?.slice) parent[key] = value.slice(0, value.length >> 1);
    else if (Array.isArray(parent)) parent.splice(key, 1);
    else delete parent[key];
  }
}
