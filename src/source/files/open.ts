import { captureSource, isCapture } from '../capture/replay.js';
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
  const documents = await readDocuments(paths, options.stdin);
  const capture = documents.find(isCapture);
  if (capture) {
    if (documents.length > 1)
      throw new Error(`${capture.file} holds a capture, which cannot be mixed with other input`);
    return { source: captureSource(capture, options.at), notes: [] };
  }
  const { objects, notes } = distinctObjects(documents, options.namespace);
  return { source: fileSource(objects, options.at), notes };
}
