import { readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { findHomeDir } from '@kubernetes/client-node/dist/config.js';
import { loadAll, YAMLException } from 'js-yaml';
import { describeSystemError, KubeError } from '../error.js';
import type { ConnectionOptions } from '../options.js';
import { decodeText, YAML_OPTIONS } from '../text.js';
import { type Entries, entriesOf } from './entries.js';

export interface Kubeconfig extends Entries {
  /** Where it was looked for. */
  paths: string[];
  found: boolean;
}

function searchPaths({ flags, env }: ConnectionOptions): string[] {
  if (flags.kubeconfig) return [flags.kubeconfig];
  if (env.KUBECONFIG) return [...new Set(env.KUBECONFIG.split(delimiter).filter(Boolean))];
  return [join(findHomeDir() ?? env.HOME ?? '/', '.kube', 'config')];
}

function readEntries(path: string, required: boolean): Entries[] {
  try {
    const [document] = loadAll(decodeText(readFileSync(path)), null, { ...YAML_OPTIONS, json: true });
    return [entriesOf(document, dirname(resolve(path)))];
  } catch (error) {
    if (!required && (error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    // The parser's own message shows the lines around the fault, and its reason may quote an alias or a tag.
    const cause =
      error instanceof YAMLException
        ? `line ${(error.mark?.line ?? 0) + 1}: ${error.reason.replace(/\s*(["!]|: ).*/s, '')}`
        : describeSystemError(error);
    throw new KubeError('config', `cannot read kubeconfig ${path}: ${cause}`);
  }
}

/** kubectl's merge: the first file to set the current context wins, and so does the first to define a name. */
export function readKubeconfig(options: ConnectionOptions): Kubeconfig {
  const paths = searchPaths(options);
  const files = paths.flatMap((path) => readEntries(path, Boolean(options.flags.kubeconfig)));
  const merged = <T>(pick: (file: Entries) => Map<string, T>): Map<string, T> =>
    new Map(files.toReversed().flatMap((file) => [...pick(file)]));
  return {
    paths,
    found: files.length > 0,
    currentContext: files.find((file) => file.currentContext)?.currentContext,
    clusters: merged((file) => file.clusters),
    users: merged((file) => file.users),
    contexts: merged((file) => file.contexts),
  };
}
