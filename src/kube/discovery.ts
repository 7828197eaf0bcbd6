import type { Client } from './client.js';
import { KubeError } from './error.js';

/** `/apis` as servers since Kubernetes 1.27 give it: every resource of every group. Versions come best first. */
interface AggregatedGroup {
  metadata?: { name?: string };
  versions?: { version: string; freshness?: string; resources?: { resource: string }[] }[];
}

/** `/apis` in its older form, which names only the versions. */
interface PlainGroup {
  name: string;
  versions?: { version: string }[];
}

interface Groups {
  items?: AggregatedGroup[];
  groups?: PlainGroup[];
}

const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList,`)
  .join('')
  .concat('application/json');

/** Finds the version in which a cluster serves a resource. */
export class Discovery {
  private readonly replies = new Map<string, Promise<unknown>>();

  constructor(private readonly client: Client) {}

  /** Gives undefined if the cluster does not serve it. */
  async versionOf(group: string, plural: string): Promise<string | undefined> {
    if (!group) return 'v1';
    const { items, groups } = await this.get<Groups>('/apis', ACCEPT);
    if (!items && !groups) throw new KubeError('server', `${this.client.address} did not list its API groups`);
    const versions: AggregatedGroup['versions'] = items
      ? items.find(({ metadata }) => metadata?.name === group)?.versions
      : groups?.find(({ name }) => name === group)?.versions;
    for (const { version, freshness, resources = [] } of versions ?? []) {
      if (resources.some(({ resource }) => resource === plural)) return version;
      if (items && freshness !== 'Stale') continue;
      const served = await this.get<{ resources?: { name: string }[] }>(
        `/apis/${group}/${encodeURIComponent(version)}`,
      );
      if (served.resources?.some(({ name }) => name === plural)) return version;
    }
    return undefined;
  }

  /** Asked once, unless it fails. */
  private get<T>(path: string, accept?: string): Promise<T> {
    const reply =
      this.replies.get(path) ??
      this.client.json({ method: 'GET', path, accept, action: `get ${path}` }).catch((error: unknown) => {
        this.replies.delete(path);
        throw error;
      });
    this.replies.set(path, reply);
    return reply as Promise<T>;
  }
}
