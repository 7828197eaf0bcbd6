import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText } from '../../kube/text.js';
import { compareText } from '../../model/collections.js';
import { messageOf } from '../../model/wording.js';

const LARGEST_FILE_MIB = 256;
const LARGEST_FILE = LARGEST_FILE_MIB * 2 ** 20;
const MANIFEST_NAME = /\.(ya?ml|json)$/i;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or directory',
  EACCES: 'permission denied',
  EISDIR: 'it is a directory',
};

export function displayName(path: string): string {
  return path === '-' ? 'stdin' : path;
}

function cannotRead(path: string, error: unknown): Error {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
  return new Error(`cannot read ${displayName(path)}: ${cause}`);
}

function refuseIfTooLarge(size: number): void {
  if (size > LARGEST_FILE)
    throw new Error(`it is over the limit of ${LARGEST_FILE_MIB} MiB; dump one namespace at a time`);
}

/** The text of a file, or of standard input for `-`. */
export async function readText(path: string, stdin: NodeJS.ReadableStream): Promise<string> {
  try {
    if (path !== '-') refuseIfTooLarge((await stat(path)).size);
    const chunks: Buffer[] = [];
    let size = 0;
    // A pipe has no size until it has been read.
    for await (const chunk of path === '-' ? stdin : createReadStream(path, { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      refuseIfTooLarge(size);
      chunks.push(chunk as Buffer);
    }
    return decodeText(Buffer.concat(chunks));
  } catch (error) {
    throw cannotRead(path, error);
  }
}

async function manifestsBelow(directory: string): Promise<string[]> {
  const entries = (await readdir(directory, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => compareText(a.name, b.name));
  const found = entries.map((entry) => {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) return manifestsBelow(path);
    return MANIFEST_NAME.test(entry.name) ? [path] : [];
  });
  return (await Promise.all(found)).flat();
}

/** The YAML and JSON files in and below `path`, or undefined if it is not a directory. */
export async function filesOfDirectory(path: string): Promise<string[] | undefined> {
  if (/^https?:\/\//.test(path))
    throw new Error(`cannot read ${path}: -f takes no URL; download it, or pipe it to -f -`);
  try {
    return path !== '-' && (await stat(path)).isDirectory() ? await manifestsBelow(path) : undefined;
  } catch (error) {
    throw cannotRead(path, error);
  }
}
