/** The requests that a rule takes. */
export interface Match {
  /** `segments` is a prefix that ends at a slash; `pattern` is a glob or regular expression, compared only as text. */
  type: 'exact' | 'prefix' | 'segments' | 'pattern';
  path: string;
  /** Further tests that must all hold, in a form that can be compared. */
  conditions: string[];
}

export const ANY_REQUEST: Match = { type: 'prefix', path: '', conditions: [] };

export function pathMatch(type: Match['type'], path: string, conditions: string[] = []): Match {
  const takesAll = type === 'pattern' ? /^\^?\/?\.\*\$?$/.test(path) : type !== 'exact' && /^\/?$/.test(path);
  if (takesAll) return { ...ANY_REQUEST, conditions };
  return { type, path: type === 'segments' ? path.replace(/\/$/, '') : path, conditions };
}

/** A path in which `*` and `?` are wildcards. */
export function globMatch(glob: string, conditions: string[] = []): Match {
  const stem = glob.replace(/\*$/, '');
  if (/[*?]/.test(stem)) return pathMatch('pattern', glob, conditions);
  return pathMatch(stem === glob ? 'exact' : 'prefix', stem, conditions);
}

/** Some routers write a prefix as a regular expression, so its anchor and tail are left out. */
export function headerCondition(name = '', value = ''): string {
  return `header ${name.toLowerCase()}: ${value.replace(/^\^|\.\*$/g, '')}`;
}

/** One condition for each field that is set. */
export function conditionsFrom(fields: object): string[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `${key} ${JSON.stringify(value)}`,
  );
}

export function samePath(a: Match, b: Match): boolean {
  return a.type === b.type && a.path === b.path;
}

function coversPath(wide: Match, narrow: Match): boolean {
  if (samePath(wide, narrow) || samePath(wide, ANY_REQUEST)) return true;
  if (narrow.type === 'pattern') return false;
  if (wide.type === 'prefix') return narrow.path.startsWith(wide.path);
  if (wide.type !== 'segments') return false;
  return narrow.path.startsWith(`${wide.path}/`) || (narrow.type === 'exact' && narrow.path === wide.path);
}

/** Whether `wide` takes every request that `narrow` does. */
export function covers(wide: Match, narrow: Match): boolean {
  return coversPath(wide, narrow) && wide.conditions.every((condition) => narrow.conditions.includes(condition));
}

export function coversHost(wide: string, narrow: string): boolean {
  return wide === narrow || (wide.startsWith('*') && narrow.endsWith(wide.slice(1)));
}
