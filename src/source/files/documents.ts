import { isRecord } from '../../model/shape.js';
import { InputError, type Parsed, parseText } from './parse.js';
import { displayName, filesOfDirectory, readText } from './paths.js';

/** One object of a file, as it was written. An item of a list is an object of its own. */
export interface FileObject {
  file: string;
  /** The document that holds it, and the keys that lead from the document's top to the object. */
  document: Parsed;
  path: (string | number)[];
  value: Record<string, unknown> & { apiVersion: string; kind: string };
}

const GET_YAML = 'save `kubectl get … -o yaml` instead';
const LOOK_ALIKES: [pattern: RegExp, cause: string][] = [
  [
    /^Name: {2,}\S+\r?\n(Namespace|Labels): {2,}/m,
    `this is the output of \`kubectl describe\` or the like; ${GET_YAML}`,
  ],
  [/^(NAMESPACE +)?NAME {2,}[A-Z]/m, `this is a table printed by kubectl; ${GET_YAML}`],
  [/^(Error from server|error:|Error:)/m, 'this is an error message, saved in place of the objects'],
  [/^```/m, 'this is a Markdown code fence; remove it'],
  [/^ *\/\//m, 'neither YAML nor JSON has // comments'],
  [/(^|:) *\u00a0/m, 'there is a no-break space here, as after a copy from a web page; make it a plain space'],
  [/^<{7} /m, 'this is a merge conflict that was never resolved'],
  [/^time="[^"]+" level=/m, 'this is a log; pass it with --controller-log'],
  [/\0/, 'this is not text; unpack it, or save it as UTF-8'],
];

/** A parser's complaint is of no help when the file is not a manifest at all. */
function likeliestCause(text: string, error: InputError): InputError {
  for (const [pattern, cause] of LOOK_ALIKES) {
    const match = pattern.exec(text);
    if (match) return new InputError(cause, text.slice(0, match.index).split('\n').length);
  }
  return error;
}

function objectsIn(file: string, document: Parsed, amongOtherFiles: boolean): FileObject[] {
  const unpack = (value: unknown, path: FileObject['path'], defaults: object): FileObject[] => {
    if (Array.isArray(value)) return value.flatMap((item, index) => unpack(item, [...path, index], defaults));
    const object: Record<string, unknown> = isRecord(value) ? { ...defaults, ...value } : {};
    const { apiVersion, kind, items } = object;
    if (typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || items === null)) {
      // The API server leaves the kind out of the items of a typed list.
      return unpack(items ?? [], [...path, 'items'], kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -4) });
    }
    if (typeof apiVersion === 'string' && typeof kind === 'string') {
      return [{ file, document, path, value: { ...object, apiVersion, kind } }];
    }
    if (amongOtherFiles && !(isRecord(object.metadata) && (kind || apiVersion))) return [];
    const place = path.length > 0 ? `item ${Number(path.at(-1)) + 1} of the list` : 'this';
    const lacking = typeof kind === 'string' ? 'apiVersion' : 'kind';
    throw new InputError(`${place} is not a Kubernetes object: it has no ${lacking}`, document.line);
  };
  return unpack(document.value, [], {});
}

async function readFile(path: string, stdin: NodeJS.ReadableStream, amongOtherFiles: boolean): Promise<FileObject[]> {
  const text = await readText(path, stdin);
  const file = displayName(path);
  try {
    return parseText(text).flatMap((document) => objectsIn(file, document, amongOtherFiles));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { message, line } = likeliestCause(text, error);
    throw new Error(`${file}:${line}: ${message}`);
  }
}

/**
 * The objects of every `-f FILE|DIR|-`, in order. In a directory, files that hold something else (Helm values, say)
 * are passed over. A file that cannot be read is an error, unless `onFailure` takes it.
 */
export async function readDocuments(
  paths: string[],
  stdin: NodeJS.ReadableStream,
  onFailure = (error: unknown): never[] => {
    throw error;
  },
): Promise<FileObject[]> {
  const objects: FileObject[][] = [];
  for (const path of new Set(paths)) {
    const files = await filesOfDirectory(path).catch(onFailure);
    for (const file of files ?? [path]) objects.push(await readFile(file, stdin, Boolean(files)).catch(onFailure));
  }
  return objects.flat();
}
