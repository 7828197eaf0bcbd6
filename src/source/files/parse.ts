import { load, Type, YAMLException } from 'js-yaml';
import { DEEPEST_NESTING, YAML_OPTIONS } from '../../kube/text.js';

/** One YAML document or JSON value of a file. */
export interface Parsed {
  value: unknown;
  /** Its own text, which starts on `line` (counted from 1) of the file. */
  text: string;
  line: number;
}

/** A fault in the text of a file. Whoever knows the file's name adds it. */
export class InputError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const MOST_ALIASED_VALUES = 1_000_000;
/** Not the marker after a `%YAML` directive, which belongs to the same document. */
const DOCUMENT_START = /^(?=---(?:\s|$))(?<!^%.*\r?\n)/m;
const TEMPLATE_ACTION = /^[^#"'\n]*\{\{/m;
const NOT_RENDERED =
  'this is a template that was never rendered; pass the output of `helm template`, or quote the {{ }}';

/** kubectl reads YAML 1.1, in which these words are booleans unless they are quoted. */
const OLD_BOOLEANS = new Type('!old-boolean', {
  kind: 'scalar',
  resolve: (word: string) => /^([Yy](es)?|YES|[Nn]o?|NO|[Oo](n|ff)|ON|OFF)$/.test(word),
  construct: (word: string) => /^(y|on)/i.test(word),
});
/** In YAML 1.1 a leading zero makes a number octal, as in `defaultMode: 0400`. This replaces the newer integers. */
const OLD_INTEGERS = new Type('tag:yaml.org,2002:int', {
  kind: 'scalar',
  resolve: (word: string) => /^[-+]?(\d[\d_]*|0x[\da-fA-F]+|0o[0-7]+|0b[01]+)$/.test(word),
  construct(word: string) {
    const size = Number(word.replace(/[-+_]/g, '').replace(/^0(?=[0-7]+$)/, '0o'));
    return word.startsWith('-') ? 0 - size : size;
  },
});
const AS_KUBECTL_READS = {
  ...YAML_OPTIONS,
  schema: YAML_OPTIONS.schema.extend({ implicit: [OLD_BOOLEANS, OLD_INTEGERS] }),
};
const MOST_REPEATED_LINES = 100;

function linesIn(text: string, end = text.length): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at !== -1 && at < end; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** Where each top-level object or array ends, or undefined if the text is not a row of them. */
function endsOfJsonValues(text: string): number[] | undefined {
  const ends: number[] = [];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at] ?? '';
    if (character === '{' || character === '[') depth++;
    else if (depth === 0 && character > ' ') return undefined;
    else if (character === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
    } else if ((character === '}' || character === ']') && --depth === 0) ends.push(at + 1);
  }
  return depth === 0 && ends.length > 0 ? ends : undefined;
}

/** Whether a line is a whole `key: value` that its mapping has had already, as where two helpers of a chart add a label. */
function repeatsItself(lines: string[], at: number): boolean {
  const line = lines[at] ?? '';
  const indent = /^ +(?=[^\s-].*: +[^\s|>#&])/.exec(line)?.[0];
  if (!indent || lines[at + 1]?.startsWith(`${indent} `)) return false;
  const start = lines.findLastIndex((other, index) => index < at && other.trim() && !other.startsWith(indent));
  return lines.slice(start + 1, at).includes(line);
}

function parseYaml(text: string, line: number, repeats = 0): unknown {
  try {
    return load(text, AS_KUBECTL_READS);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const action = TEMPLATE_ACTION.exec(text);
    if (action) throw new InputError(NOT_RENDERED, line + linesIn(text, action.index));
    const { line: at = 0, column = 0 } = error.mark ?? {};
    if (!error.reason.startsWith('duplicated'))
      throw new InputError(`not valid YAML or JSON: ${error.reason}`, line + at);
    const lines = text.split('\n');
    if (repeats < MOST_REPEATED_LINES && repeatsItself(lines, at)) {
      return parseYaml(lines.with(at, '').join('\n'), line, repeats + 1);
    }
    const advice =
      column === 0 ? 'objects in one file need a line of --- between them' : 'kubectl would keep only the last';
    throw new InputError(`not valid YAML or JSON: ${error.reason}; ${advice}`, line + at);
  }
}

/** JSON is YAML too, but its own parser is many times faster. YAML's says on which line a fault is. */
function parseJson(text: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const asYaml = parseYaml(text, line);
    if (!/^[\s[{]+"/.test(text)) return asYaml;
    // It was meant as JSON, and YAML would read a missing comma as part of a value.
    const position = Number(/ at position (\d+)/.exec(String(error))?.[1] ?? 0);
    const advice = 'look for a missing or extra comma, or a word without quotes, from here on';
    throw new InputError(`not valid JSON: ${advice}`, line + linesIn(text, position));
  }
}

/** Aliases are shared references, so a small file can stand for a value too large, or too deep, to walk. */
function refuseIfUnsound({ value, text, line }: Parsed): void {
  let budget = text.length + MOST_ALIASED_VALUES;
  const visit = (node: unknown, depth: number): void => {
    if (--budget < 0) throw new InputError(`its aliases expand to more than ${MOST_ALIASED_VALUES} values`, line);
    if (typeof node !== 'object' || node === null) return;
    if (depth > DEEPEST_NESTING) throw new InputError(`it nests deeper than ${DEEPEST_NESTING} levels`, line);
    // An unquoted `{{ x }}` is valid YAML: a map whose key is a map.
    const action = '[object Object]' in node && TEMPLATE_ACTION.exec(text);
    if (action) throw new InputError(NOT_RENDERED, line + linesIn(text, action.index));
    for (const child of Object.values(node)) visit(child, depth + 1);
  };
  visit(value, 1);
}

/** Reads YAML documents, JSON values in a row, or a mix. Empty documents are left out. */
export function parseText(whole: string): Parsed[] {
  const documents: Parsed[] = [];
  let line = 1;
  for (const document of whole.split(DOCUMENT_START)) {
    const ends = endsOfJsonValues(document);
    const texts = ends?.map((end, index) => document.slice(ends[index - 1] ?? 0, end)) ?? [document];
    let start = line;
    for (const text of texts) {
      const parsed = { value: (ends ? parseJson : parseYaml)(text, start), text, line: start };
      refuseIfUnsound(parsed);
      if (parsed.value !== undefined && parsed.value !== null) documents.push(parsed);
      if (texts.length > 1) start += linesIn(text);
    }
    line += linesIn(document);
  }
  return documents;
}
