import { isLive, type KubeObject, metadataShape, refKey, refLabel, refOf } from '../../model/object.js';
import type { FileObject } from './documents.js';

/** Files do not say whether a kind has namespaces, and a manifest may leave its namespace out. */
const CLUSTER_SCOPED = /^(Cluster\w+|Namespace|Node|CustomResourceDefinition|GatewayClass|IngressClass)$/;

/** The object as a source must give it, or undefined if it has no name, as a Kustomization has none. */
export function asKubeObject(value: FileObject['value'], defaultNamespace: string): KubeObject | undefined {
  const metadata = metadataShape.fit(value.metadata);
  if (!metadata?.name) return undefined;
  const namespace = CLUSTER_SCOPED.test(value.kind) ? '' : metadata.namespace || defaultNamespace;
  return { ...value, metadata: { ...metadata, name: metadata.name, namespace } };
}

/** Of two copies of an object the last wins, but a manifest never replaces a live object. */
export function distinctObjects(
  fileObjects: FileObject[],
  defaultNamespace: string,
): { objects: KubeObject[]; notes: string[] } {
  const kept = new Map<string, { object: KubeObject; file: string }>();
  const notes: string[] = [];
  for (const { value, file } of fileObjects) {
    const object = asKubeObject(value, defaultNamespace);
    if (!object) continue;
    const key = refKey(refOf(object));
    const earlier = kept.get(key);
    const outranked = earlier && isLive(earlier.object) && !isLive(object);
    if (!outranked) kept.set(key, { object, file });
    if (earlier && JSON.stringify(earlier.object) !== JSON.stringify(object)) {
      const winner = outranked ? `the live one in ${earlier.file}` : `the last one in ${file}`;
      notes.push(`${refLabel(object)} is given twice; using ${winner}`);
    }
  }
  return { objects: [...kept.values()].map(({ object }) => object), notes };
}
