import { type Fitted, isRecord, listOf, number, numberOrText, record, text, texts } from '../../../model/shape.js';
import { conditionsFrom, headerCondition } from '../../match.js';

const groupShape = record({ servicename: text, serviceport: numberOrText, targetgrouparn: text, weight: number });
export type TargetGroup = Fitted<typeof groupShape>;

const actionShape = record({
  forwardconfig: record({ targetgroups: listOf(groupShape) }),
  redirectconfig: record({ host: text, path: text }),
});
const conditionsShape = listOf(record({ httpheaderconfig: record({ httpheadername: text, values: texts }) }));

/** The AWS controller takes keys in any case. Undefined if `source` is not JSON. */
function parse(source: string): unknown {
  const lowerKeys = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key.toLowerCase(), it])) : value;
  try {
    return JSON.parse(source, lowerKeys);
  } catch {
    return undefined;
  }
}

/** The target groups of an `actions.*` annotation, or what is wrong with it. A redirect or fixed response has none. */
export function parseAction(source: string): TargetGroup[] | string {
  const action = actionShape.fit(parse(source));
  if (!action) return 'is not a valid JSON object';
  const groups = action.forwardconfig?.targetgroups ?? [];
  if (groups.length < 2) return groups.map((group) => ({ ...group, weight: 100 }));
  return groups.some(({ weight }) => weight === undefined) ? 'has a target group without a numeric Weight' : groups;
}

/** A redirect to the same address, as to HTTPS. The AWS controller leaves it out of the listener that it leads to. */
export function onlyChangesListener(source = ''): boolean {
  const redirect = actionShape.fit(parse(source))?.redirectconfig;
  const { host = '#{host}', path = '/#{path}' } = redirect ?? {};
  return redirect !== undefined && host === '#{host}' && path === '/#{path}';
}

export function parseConditions(source = '[]'): string[] {
  return (conditionsShape.fit(parse(source)) ?? []).flatMap((condition) => {
    const header = condition.httpheaderconfig;
    return header
      ? (header.values ?? []).map((value) => headerCondition(header.httpheadername, value))
      : conditionsFrom({ condition });
  });
}

/** The same action with other weights, and all else as it was written. */
export function withWeights(source: string, weightOf: (service: unknown) => number | undefined): string {
  const reweigh = (_key: string, value: unknown): unknown => {
    if (!isRecord(value)) return value;
    const keyFor = (name: string): string => Object.keys(value).find((key) => key.toLowerCase() === name) ?? name;
    const weight = weightOf(value[keyFor('servicename')]);
    return weight === undefined ? value : { ...value, [keyFor('weight')]: weight };
  };
  return JSON.stringify(JSON.parse(source, reweigh));
}
