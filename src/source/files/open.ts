import type { Source } from '../source.js';
import { readDocuments } from './documents.js';
import { fileSource } from './file-source.js';
import { distinctObjects } from './objects.js';

export interface FileOptions {
  stdin: NodeJS.ReadableStream;
  /** For objects that name none. */
  namespace: string;
  /** Sets the clock. */
  at?: number;
}

/** Turns what `-f` names into a source. The notes are for the user to read. */
export async function openFiles(paths: string[], options: FileOptions): Promise<{ source: Source; notes: string[] }> {
  const { objects, notes } = distinctObjects(await readDocuments(paths, options.stdin), options.namespace);
  return { source: fileSource(objects, options.at), notes };
}
