import type { Client } from './client.js';
import { failedWith, KubeError } from './error.js';
import { type Address, requestTo } from './resource.js';

/** The objects of a collection that match the selectors. */
export interface Selection<T> {
  address: Address;
  labelSelector?: string;
  fieldSelector?: string;
  /** Applied to each object as it arrives, so that what it drops is never held for a whole list. */
  adopt: (item: unknown) => T;
  signal?: AbortSignal;
}

export interface Listing<T> {
  items: T[];
  /** Where a watch can take over. */
  resourceVersion: string | undefined;
}

interface Page {
  items?: unknown[] | null;
  metadata?: { resourceVersion?: string; continue?: string };
}

const PAGE_SIZE = 500;

async function pages<T>(client: Client, selection: Selection<T>, limit?: number, from?: '0'): Promise<Listing<T>> {
  const { address, labelSelector, fieldSelector, adopt, signal } = selection;
  const items: T[] = [];
  let next: string | undefined;
  for (;;) {
    const parameters = {
      labelSelector,
      fieldSelector,
      limit,
      ...(next ? { continue: next } : { resourceVersion: from }),
    };
    const page = await client.json<Page>({ ...requestTo('list', address, parameters), signal });
    if (page.items !== null && !Array.isArray(page.items))
      throw new KubeError('server', `the reply from ${client.address} is not a list of ${address.plural}`);
    for (const item of page.items ?? []) items.push(adopt(item));
    next = page.metadata?.continue;
    if (!next) return { items, resourceVersion: page.metadata?.resourceVersion };
  }
}

/** With `allowStale` the server answers from its cache, which spares it a scan of its store for a selector. */
export async function list<T>(client: Client, selection: Selection<T>, allowStale = false): Promise<Listing<T>> {
  try {
    return await pages(client, selection, PAGE_SIZE, allowStale ? '0' : undefined);
  } catch (error) {
    // The server has forgotten the state that the first page came from.
    if (failedWith(error, 'expired')) return pages(client, selection);
    throw error;
  }
}
