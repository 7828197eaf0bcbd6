import { existsSync } from 'node:fs';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { ClusterEntry, UserEntry } from './entries.js';

export interface PodAccount {
  cluster: ClusterEntry;
  user: UserEntry;
  namespace: string | undefined;
}

/** The service account of the pod that this runs in, if it does. Its files are looked for beneath `root`. */
export function podAccount(env: NodeJS.ProcessEnv, root = ''): PodAccount | undefined {
  if (!env.KUBERNETES_SERVICE_HOST || !env.KUBERNETES_SERVICE_PORT) return undefined;
  const config = new KubeConfig();
  config.loadFromCluster(root);
  const cluster = config.getCurrentCluster();
  const tokenFile: string = config.getCurrentUser()?.authProvider.config.tokenFile;
  if (!cluster || !existsSync(tokenFile)) return undefined;
  return {
    // The library guesses plain HTTP from some port numbers; kubectl never does.
    cluster: { server: cluster.server.replace(/^http:/, 'https:'), 'certificate-authority': cluster.caFile },
    user: { tokenFile },
    namespace: env.POD_NAMESPACE || config.getContextObject(config.getCurrentContext())?.namespace?.trim(),
  };
}
