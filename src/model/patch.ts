import type { Kind } from './kind.js';
import type { KubeObject } from './object.js';

export interface JsonPatchOperation {
  op: 'add' | 'remove' | 'replace' | 'test';
  path: string;
  value?: unknown;
}

/** One write to one object, as data: it can be sent, shown as a diff, or printed as a command. */
export interface Patch {
  kind: Kind;
  namespace: string;
  name: string;
  subresource?: 'status';
  /** An object is a JSON merge patch; a list is a JSON Patch. */
  body: Record<string, unknown> | JsonPatchOperation[];
}

export function patchOf(kind: Kind, { metadata }: KubeObject, body: Patch['body'], subresource?: 'status'): Patch {
  return { kind, namespace: metadata.namespace, name: metadata.name, body, ...(subresource && { subresource }) };
}

/** A JSON Patch path. */
export function pointer(...keys: (string | number)[]): string {
  return keys.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
