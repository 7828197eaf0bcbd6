import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as yaml from 'js-yaml';

/** UTF-8, unless a byte order mark says otherwise, as after a PowerShell redirect. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export const DEEPEST_NESTING = 100;

const { merge } = (yaml as unknown as { types: { merge: yaml.Type } }).types;

/** The core schema keeps timestamps as text, as Kubernetes does. Merge keys are an addition to it. */
export const YAML_OPTIONS = {
  schema: yaml.CORE_SCHEMA.extend({ implicit: [merge] }),
  maxDepth: DEEPEST_NESTING,
  maxTotalMergeKeys: 1_000_000,
};
