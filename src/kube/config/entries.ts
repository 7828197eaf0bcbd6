import { resolve, sep } from 'node:path';
import { KubeError } from '../error.js';

/** What a field must hold. A `path` is relative to the kubeconfig that names it. */
interface FieldTypes {
  text: string;
  path: string;
  flag: boolean;
  list: unknown[];
  map: Record<string, unknown>;
}
type Layout = Record<string, keyof FieldTypes>;
type Entry<L extends Layout> = { [Field in keyof L]?: FieldTypes[L[Field]] };

const CLUSTER = {
  server: 'text',
  'certificate-authority': 'path',
  'certificate-authority-data': 'text',
  'insecure-skip-tls-verify': 'flag',
  'tls-server-name': 'text',
  'proxy-url': 'text',
  'disable-compression': 'flag',
  extensions: 'list',
} as const;
const USER = {
  token: 'text',
  tokenFile: 'path',
  username: 'text',
  password: 'text',
  'client-certificate': 'path',
  'client-certificate-data': 'text',
  'client-key': 'path',
  'client-key-data': 'text',
  as: 'text',
  'as-uid': 'text',
  'as-groups': 'list',
  'as-user-extra': 'map',
  'auth-provider': 'map',
  exec: 'map',
} as const;
const EXEC = {
  apiVersion: 'text',
  command: 'text',
  args: 'list',
  env: 'list',
  installHint: 'text',
  interactiveMode: 'text',
  provideClusterInfo: 'flag',
} as const;
const CONTEXT = { cluster: 'text', user: 'text', namespace: 'text' } as const;
const FILE = { kind: 'text', 'current-context': 'text', clusters: 'list', users: 'list', contexts: 'list' } as const;

export type ClusterEntry = Entry<typeof CLUSTER>;
export type ExecEntry = Entry<typeof EXEC>;
export type UserEntry = Omit<Entry<typeof USER>, 'exec'> & { exec?: ExecEntry };

export interface Entries {
  currentContext: string | undefined;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, UserEntry>;
  contexts: Map<string, Entry<typeof CONTEXT>>;
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads the entries of one parsed file. Its messages name fields and never their values, which may be secret. */
export function entriesOf(document: unknown, folder: string): Entries {
  const wrong = (place: string, wanted: string): never => {
    throw new KubeError('config', `${place} must be ${wanted}`);
  };
  const readers: { [T in keyof FieldTypes]: (value: unknown, place: string) => FieldTypes[T] } = {
    text: (value, place) => (typeof value === 'string' ? value : wrong(place, 'text; put it in quotes')),
    path: (value, place) => resolve(folder, readers.text(value, place)),
    // kubectl reads YAML 1.1, which has more words for these.
    flag: (value, place) =>
      /^(true|yes|y|on)$/i.test(String(value)) ||
      (/^(false|no|n|off)$/i.test(String(value)) ? false : wrong(place, 'true or false')),
    list: (value, place) => (Array.isArray(value) ? value : wrong(place, 'a list')),
    map: (value, place) => (isMap(value) ? value : wrong(place, 'a mapping of fields')),
  };
  const read = <L extends Layout>(layout: L, value: unknown, place: string): Entry<L> => {
    const given = readers.map(value ?? {}, place || 'the file');
    const fields = Object.entries(layout).filter(([field]) => (given[field] ?? '') !== '');
    return Object.fromEntries(
      fields.map(([field, type]) => [field, readers[type](given[field], place ? `${place}.${field}` : field)]),
    ) as Entry<L>;
  };
  const readUser = (value: unknown, place: string): UserEntry => {
    const { exec: given, ...user } = read(USER, value, place);
    if (!given) return user;
    const exec = read(EXEC, given, `${place}.exec`);
    // A bare name is looked up on PATH.
    const isPath = exec.command?.includes(sep) || exec.command?.includes('/');
    return { ...user, exec: isPath ? { ...exec, command: readers.path(exec.command, place) } : exec };
  };
  const byName = <T>(noun: string, items: unknown[], readOne: (value: unknown, place: string) => T): Map<string, T> => {
    const entries = new Map<string, T>();
    items.forEach((item, index) => {
      const place = `${noun}s[${index}]`;
      const { name = '' } = read({ name: 'text' }, item, place);
      if (entries.has(name)) throw new KubeError('config', `there are two ${noun}s named "${name}"; remove one`);
      entries.set(name, readOne(isMap(item) ? item[noun] : undefined, `${place}.${noun}`));
    });
    return entries;
  };

  const file = read(FILE, document, '');
  if (file.kind && file.kind !== 'Config') wrong('kind', `Config, not ${file.kind}`);
  return {
    currentContext: file['current-context'],
    clusters: byName('cluster', file.clusters ?? [], (value, place) => read(CLUSTER, value, place)),
    users: byName('user', file.users ?? [], readUser),
    contexts: byName('context', file.contexts ?? [], (value, place) => read(CONTEXT, value, place)),
  };
}
