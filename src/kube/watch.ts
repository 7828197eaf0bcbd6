import { StringDecoder } from 'node:string_decoder';
import type { Client } from './client.js';
import { isMap } from './config/entries.js';
import { KubeError } from './error.js';
import { parseObject } from './json.js';
import type { Selection } from './list.js';
import { refusal } from './refusal.js';
import { requestTo } from './resource.js';

export type WatchEvent<T> =
  | { type: 'opened' }
  | { type: 'bookmark'; resourceVersion: string }
  | { type: 'changed' | 'deleted'; resourceVersion: string; object: T };

/** The server is asked to end each watch after this long. One that outlives it has silently lost its connection. */
const SPAN = 30_000;
const GRACE = 10_000;

async function* linesOf(body: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  let partial = '';
  for await (const chunk of body) {
    const lines = (partial + decoder.write(chunk)).split('\n');
    partial = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim());
  }
  if (partial.trim()) yield partial;
}

/** One watch request: the changes since `from`, until the server ends it. */
export async function* watch<T>(client: Client, selection: Selection<T>, from: string): AsyncGenerator<WatchEvent<T>> {
  const { address, labelSelector, fieldSelector, adopt, signal } = selection;
  const timeoutSeconds = Math.ceil(Math.min(client.requestTimeout || SPAN, SPAN) / 1000);
  const parameters = { watch: true, resourceVersion: from, allowWatchBookmarks: true, timeoutSeconds };
  const request = requestTo('watch', address, { labelSelector, fieldSelector, ...parameters });
  const body = await client.stream({
    ...request,
    signal,
    limit: timeoutSeconds * 1000 + (client.requestTimeout || GRACE),
  });
  yield { type: 'opened' };
  for await (const line of linesOf(body)) {
    const { type, object } = parseObject(line) ?? {};
    if (!isMap(object) || (type !== 'ERROR' && !isMap(object.metadata)))
      throw new KubeError('reply-lost', `a watch on ${client.address} was cut, or sent something that is no event`);
    if (type === 'ERROR') throw refusal(request, client.address, Number(object.code), JSON.stringify(object));
    const { resourceVersion } = object.metadata as { resourceVersion: string };
    if (type === 'BOOKMARK') yield { type: 'bookmark', resourceVersion };
    else yield { type: type === 'DELETED' ? 'deleted' : 'changed', resourceVersion, object: adopt(object) };
  }
}
