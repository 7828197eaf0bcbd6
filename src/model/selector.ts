import type { Labels } from './object.js';
import { type Fitted, listOf, record, text, textMap, texts } from './shape.js';

const requirementShape = record({ key: text, operator: text, values: texts });
type Requirement = Fitted<typeof requirementShape>;

export const selectorShape = record({ matchLabels: textMap, matchExpressions: listOf(requirementShape) });
export type Selector = Fitted<typeof selectorShape>;

function meets(labels: Labels, { key = '', operator, values = [] }: Requirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    default:
      return false;
  }
}

export function hasLabels(wanted: Labels | undefined, labels: Labels = {}): boolean {
  for (const key in wanted) if (labels[key] !== wanted[key]) return false;
  return true;
}

/** An empty selector matches everything. */
export function matches(selector: Selector, labels: Labels = {}): boolean {
  return hasLabels(selector.matchLabels, labels) && (selector.matchExpressions ?? []).every((it) => meets(labels, it));
}

export function selectorKeys({ matchLabels = {}, matchExpressions = [] }: Selector): string[] {
  return [...new Set([...Object.keys(matchLabels), ...matchExpressions.flatMap(({ key }) => key ?? [])])];
}

function formatRequirement({ key = '', operator = '', values = [] }: Requirement): string {
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
}

/** The API server's `labelSelector` syntax, in a fixed order so that equal selectors give equal text. */
export function formatSelector({ matchLabels = {}, matchExpressions = [] }: Selector): string {
  const equalities = Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`);
  return [...equalities, ...matchExpressions.map(formatRequirement)].sort().join(',');
}

const KEY = String.raw`[A-Za-z0-9][\w./-]*`;
const VALUE = String.raw`[\w.-]*`;
const EXISTENCE = new RegExp(String.raw`^(!?)\s*(${KEY})$`);
const EQUALITY = new RegExp(String.raw`^(${KEY})\s*(!=|==?)\s*(${VALUE})$`);
const MEMBERSHIP = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([\w.,\s-]*)\)$`);

function parseRequirement(term: string): Requirement {
  const existence = EXISTENCE.exec(term);
  if (existence) return { key: existence[2], operator: existence[1] ? 'DoesNotExist' : 'Exists' };
  const [, key, operator, values] = EQUALITY.exec(term) ?? MEMBERSHIP.exec(term) ?? [];
  if (values === undefined) {
    throw new Error(`"${term}" is not a label selector term; use key=value, key!=value, key in (a,b), key or !key`);
  }
  const negated = operator === '!=' || operator === 'notin';
  return { key, operator: negated ? 'NotIn' : 'In', values: values.split(',').map((value) => value.trim()) };
}

/** Reads kubectl's `-l` syntax. */
export function parseSelector(source: string): Selector {
  if (!source.trim()) return {};
  const terms = source.split(/,(?![^()]*\))/);
  return { matchExpressions: terms.map((term) => parseRequirement(term.trim())) };
}
