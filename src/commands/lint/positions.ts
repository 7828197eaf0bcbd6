import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Pair, parseDocument } from 'yaml';
import { cached } from '../../model/collections.js';
import type { FileObject } from '../../source/files/documents.js';

interface Step {
  /** The node to point at: a key, or an entry of a list. */
  marker: unknown;
  value: unknown;
  rest: string;
}

/** A key may itself hold dots, as a label's does, so the longest one that fits is taken. */
function keyStep(pairs: Pair[], field: string): Step | undefined {
  const steps = pairs.flatMap(({ key, value }) => {
    const name = isScalar(key) ? String(key.value) : '';
    const written = [`.${name}`, `[${name}]`, `["${name}"]`, `['${name}']`].find(
      (form) => field.startsWith(form) && /^($|[.[])/.test(field.slice(form.length)),
    );
    return written ? [{ marker: key, value, rest: field.slice(written.length) }] : [];
  });
  return steps.sort((a, b) => a.rest.length - b.rest.length)[0];
}

function stepInto(node: unknown, field: string): Step | undefined {
  if (isMap(node)) return keyStep(node.items, field);
  const [written = '', index] = /^\[(\d+)\]/.exec(field) ?? [];
  const entry = isSeq(node) ? node.items[Number(index)] : undefined;
  return entry ? { marker: entry, value: entry, rest: field.slice(written.length) } : undefined;
}

/** The offset of a field in its document, or of its nearest parent if it is not written there. */
function offsetOf(document: Document, field: string): number {
  let offset = 0;
  let step: Step | undefined = { marker: document.contents, value: document.contents, rest: field };
  while (step) {
    if (isNode(step.marker)) offset = step.marker.range?.[0] ?? offset;
    step = stepInto(isAlias(step.value) ? step.value.resolve(document) : step.value, step.rest);
  }
  return offset;
}

/** Gives a function that finds the line of an object's field. Each document is parsed once, when first asked about. */
export function lineFinder(): (object: FileObject, field?: string) => number {
  const parsed = new Map<FileObject['document'], { tree: Document; lineCounter: LineCounter }>();
  return ({ document, path }, field) => {
    const { tree, lineCounter } = cached(parsed, document, () => {
      const lineCounter = new LineCounter();
      return { tree: parseDocument(document.text, { lineCounter, uniqueKeys: false }), lineCounter };
    });
    const toObject = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
    return document.line - 1 + lineCounter.linePos(offsetOf(tree, field ? `${toObject}.${field}` : toObject)).line;
  };
}
