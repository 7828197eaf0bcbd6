import { KubeError } from './error.js';
import type { Request } from './transport.js';

/** A collection on the server, or one object in it. An empty namespace means all of them, or none. */
export interface Address {
  group: string;
  version: string;
  plural: string;
  namespace: string;
  name?: string;
  subresource?: string;
}

export type Parameters = Record<string, string | number | boolean | undefined>;

/** No object has a name that would change the path that it is put in. */
export function isPossibleName(name: string): boolean {
  return !/^\.{0,2}$|[/%]|\p{Surrogate}/u.test(name);
}

function segment(name: string): string {
  if (!isPossibleName(name)) throw new KubeError('invalid', `"${name}" is not a valid name`);
  return encodeURIComponent(name);
}

const METHODS = { get: 'GET', list: 'GET', watch: 'GET', patch: 'PATCH', create: 'POST' } as const;

export function requestTo(verb: keyof typeof METHODS, address: Address, parameters: Parameters = {}): Request {
  const { group, version, plural, namespace, name, subresource } = address;
  const segments = [
    ...(group ? ['apis', group] : ['api']),
    version,
    ...(namespace ? ['namespaces', namespace] : []),
    plural,
    ...[name, subresource].filter((part) => part !== undefined),
  ];
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== '');
  const query = new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)])).toString();
  const resource = `${plural}${group && `.${group}`}${subresource ? `/${subresource}` : ''}`;
  const place = namespace ? ` in ${namespace}` : name === undefined ? ' across the cluster' : '';
  return {
    method: METHODS[verb],
    path: `/${segments.map(segment).join('/')}${query && `?${query}`}`,
    action: `${verb} ${resource}${place}`,
  };
}
