import type { ConnectionOptions } from '../kube/options.js';
import type { Cluster } from './cluster.js';

export async function connect(_options: ConnectionOptions): Promise<Cluster> {
  throw new Error('connecting to a cluster is not built yet');
}
