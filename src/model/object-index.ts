import { cached, groupBy } from './collections.js';
import type { KubeObject } from './object.js';
import type { ObjectQuery } from './query.js';
import { matches } from './selector.js';
import { isRecord } from './shape.js';

function fieldOf(object: KubeObject, path: string): unknown {
  return path.split('.').reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), object);
}

/** Answers narrow queries from one wide list without scanning it each time. Each index is built on first use. */
export class ObjectIndex {
  private readonly indexes = new Map<string, Map<unknown, KubeObject[]>>();

  constructor(readonly objects: KubeObject[]) {}

  select({ namespace, name, labels, fields }: ObjectQuery): KubeObject[] {
    const terms = Object.entries({
      ...fields,
      ...(namespace ? { 'metadata.namespace': namespace } : {}),
      ...(name === undefined ? {} : { 'metadata.name': name }),
    });
    const buckets = [
      ...terms.map(([path, value]) => this.bucket(path, value, (object) => fieldOf(object, path))),
      ...Object.entries(labels?.matchLabels ?? {}).map(([key, value]) =>
        this.bucket(`label ${key}`, value, (object) => object.metadata.labels?.[key]),
      ),
    ];
    const smallest = buckets.reduce((a, b) => (b.length < a.length ? b : a), this.objects);
    if (!labels && terms.length <= 1) return smallest;
    return smallest.filter(
      (object) =>
        terms.every(([path, value]) => fieldOf(object, path) === value) &&
        (!labels || matches(labels, object.metadata.labels)),
    );
  }

  ownedBy(uid: string): KubeObject[] {
    const index = cached(this.indexes, 'owner', () => {
      const byOwner = new Map<unknown, KubeObject[]>();
      for (const object of this.objects) {
        for (const owner of object.metadata.ownerReferences ?? []) {
          cached(byOwner, owner.uid, (): KubeObject[] => []).push(object);
        }
      }
      return byOwner;
    });
    return index.get(uid) ?? [];
  }

  private bucket(index: string, value: string, valueIn: (object: KubeObject) => unknown): KubeObject[] {
    return cached(this.indexes, index, () => groupBy(this.objects, valueIn)).get(value) ?? [];
  }
}
