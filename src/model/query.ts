import { type Kind, resourceName } from './kind.js';
import type { KubeObject } from './object.js';
import type { Read } from './read.js';
import { formatSelector, type Selector } from './selector.js';

export interface Filter {
  labels?: Selector;
  /** Field selector terms that the API server supports for the kind, such as `involvedObject.name`. */
  fields?: Record<string, string>;
}

/** One object if `name` is set, otherwise a list. An empty namespace means all of them, or a cluster-scoped kind. */
export interface ObjectQuery extends Filter {
  kind: Kind;
  namespace: string;
  name?: string;
}

export interface LogQuery {
  /** The controller's log can come from `--controller-log`; an application's is never put in a capture. */
  log: 'controller' | 'application';
  namespace: string;
  pod: string;
  container?: string;
  previous?: boolean;
  tailLines: number;
}

export type Query = ObjectQuery | LogQuery;

/** A named object that exists is a list of one. A source may answer a wider query than it was asked. */
export interface ObjectAnswer {
  query: ObjectQuery;
  read: Read<KubeObject[]>;
  /** The list may lack whole namespaces, so it says nothing about narrower queries. */
  partial?: boolean;
}

export interface LogAnswer {
  query: LogQuery;
  read: Read<string>;
}

export type Answer = ObjectAnswer | LogAnswer;

export function isLogQuery(query: Query): query is LogQuery {
  return 'log' in query;
}

export function isLogAnswer(answer: Answer): answer is LogAnswer {
  return isLogQuery(answer.query);
}

export function formatFields(fields: Record<string, string> = {}): string {
  return Object.entries(fields)
    .map(([path, value]) => `${path}=${value.replace(/[\\,=]/g, '\\$&')}`)
    .sort()
    .join(',');
}

/** Equal for queries that ask the same thing. */
export function queryKey(query: Query): string {
  if (isLogQuery(query)) {
    return ['log', query.namespace, query.pod, query.container, query.previous || '', query.tailLines].join('|');
  }
  const { kind, namespace, name, labels, fields } = query;
  const filter = `${labels ? formatSelector(labels) : ''}|${fields ? formatFields(fields) : ''}`;
  return `${resourceName(kind)}|${namespace}|${name === undefined ? '' : `/${name}`}|${filter}`;
}

/** The `what` of a failed read. */
export function describeQuery(query: Query): string {
  return isLogQuery(query) ? `${query.log} log` : resourceName(query.kind);
}
