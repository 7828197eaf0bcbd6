import { type KubeObject, metadataShape, type Ref } from './object.js';
import { type Fields, type FittedFields, record, type Shape } from './shape.js';

/** A kind of object: where the API server keeps it, and the shape in which the program reads it. */
export interface Kind<T extends KubeObject = KubeObject> {
  group: string;
  kind: string;
  plural: string;
  /** Left out when it varies between clusters; discovery then supplies it. */
  version?: string;
  clusterScoped?: boolean;
  shape: Shape<T>;
}

export type ObjectOf<K> = K extends Kind<infer T> ? T : never;

export function defineKind<F extends Fields>(
  identity: Omit<Kind, 'shape'>,
  fields: F,
): Kind<KubeObject & FittedFields<F>> {
  return { ...identity, shape: record({ ...fields, metadata: metadataShape }) as Shape<KubeObject & FittedFields<F>> };
}

/** `virtualservices.networking.istio.io`: the name that kubectl cannot take for another kind. */
export function resourceName({ group, plural }: Pick<Kind, 'group' | 'plural'>): string {
  return group ? `${plural}.${group}` : plural;
}

export function refTo({ group, kind }: Kind, namespace: string, name: string): Ref {
  return { group, kind, namespace, name };
}
