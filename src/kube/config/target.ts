import { KubeError } from '../error.js';
import type { ConnectionFlags, ConnectionOptions } from '../options.js';
import type { ClusterEntry, UserEntry } from './entries.js';
import { type Kubeconfig, readKubeconfig } from './files.js';
import { podAccount } from './pod.js';

/** The cluster, user and namespace that kubectl would choose, given the same flags and environment. */
export interface Target {
  context: string | undefined;
  namespace: string;
  server: URL;
  cluster: ClusterEntry;
  user: UserEntry;
}

function refuse(message: string): never {
  throw new KubeError('config', message);
}

function named<T>(noun: string, entries: Map<string, T>, name: string, { paths }: Kubeconfig): T {
  const names = [...entries.keys()].sort();
  const shown = `${names.slice(0, 8).join(', ')}${names.length > 8 ? ` and ${names.length - 8} more` : ''}`;
  const advice = names.length > 0 ? `Its ${noun}s: ${shown}.` : `It has no ${noun}s.`;
  return entries.get(name) ?? refuse(`${noun} "${name}" does not exist in kubeconfig ${paths.join(', ')}\n${advice}`);
}

function whyNoServer({ found, paths }: Kubeconfig, context: string | undefined): string {
  const place = paths.join(', ');
  if (!found) return `no kubeconfig found at ${place}\nSet KUBECONFIG, or pass --kubeconfig FILE.`;
  if (context) return `context "${context}" names no server in kubeconfig ${place}\nCheck \`kubectl config view\`.`;
  return `kubeconfig ${place} has no current context\nPass --context NAME, or run \`kubectl config use-context NAME\`.`;
}

/** A flag replaces every field that says the same thing in another way. */
function clusterWithFlags(entry: ClusterEntry, flags: ConnectionFlags): ClusterEntry {
  const { server, certificateAuthority, insecureSkipTlsVerify, tlsServerName, disableCompression } = flags;
  return {
    ...entry,
    ...(server && { server }),
    ...((server || tlsServerName) && { 'tls-server-name': tlsServerName }),
    ...((certificateAuthority || insecureSkipTlsVerify) && {
      'certificate-authority': certificateAuthority,
      'certificate-authority-data': undefined,
      'insecure-skip-tls-verify': insecureSkipTlsVerify,
    }),
    ...(disableCompression && { 'disable-compression': true }),
  };
}

function userWithFlags(entry: UserEntry, flags: ConnectionFlags): UserEntry {
  const { token, clientCertificate, clientKey, as, asUid, asGroup } = flags;
  return {
    ...entry,
    ...(token && { token, tokenFile: undefined }),
    ...(clientCertificate && { 'client-certificate': clientCertificate, 'client-certificate-data': undefined }),
    ...(clientKey && { 'client-key': clientKey, 'client-key-data': undefined }),
    ...(as && { as }),
    ...(asUid && { 'as-uid': asUid }),
    ...(asGroup && { 'as-groups': asGroup }),
  };
}

function refuseContradictions(cluster: ClusterEntry, user: UserEntry): void {
  const fields = { ...cluster, ...user };
  const rivals = [
    ['certificate-authority', 'certificate-authority-data'],
    ['certificate-authority', 'insecure-skip-tls-verify'],
    ['certificate-authority-data', 'insecure-skip-tls-verify'],
    ['client-certificate', 'client-certificate-data'],
    ['client-key', 'client-key-data'],
    ['token', 'username'],
    ['exec', 'auth-provider'],
  ] as const;
  for (const [one, other] of rivals) {
    if (fields[one] && fields[other]) refuse(`the kubeconfig and flags set both ${one} and ${other}; keep one`);
  }
  if (
    (user['client-certificate'] || user['client-certificate-data']) &&
    !user['client-key'] &&
    !user['client-key-data']
  )
    refuse('the client certificate has no key; set client-key in the kubeconfig, or pass --client-key');
  if (!user.as && (user['as-uid'] || user['as-groups']?.length || Object.keys(user['as-user-extra'] ?? {}).length))
    refuse('impersonating a group or a UID needs a user too; pass --as USER');
}

function serverUrl(address: string): URL {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (url && /^https?:$/.test(url.protocol)) return url;
  return refuse("the server's address is not a URL such as https://host:6443; check --server and the kubeconfig");
}

export function chooseTarget(options: ConnectionOptions, pod = podAccount(options.env)): Target {
  const { flags } = options;
  const config = readKubeconfig(options);
  const context = flags.context || config.currentContext;
  const chosen = context ? named('context', config.contexts, context, config) : {};
  const clusterName = flags.cluster || chosen.cluster;
  // Only a pod that was pointed at no cluster at all uses its own: a mistake must not change the cluster.
  const own = context || clusterName || flags.server ? undefined : pod;
  const unnamed = !clusterName || (flags.server && !flags.cluster && !config.clusters.has(clusterName));
  const clusterEntry = unnamed ? own?.cluster : named('cluster', config.clusters, clusterName, config);
  const userEntry = flags.user ? named('user', config.users, flags.user, config) : config.users.get(chosen.user ?? '');

  const cluster = clusterWithFlags(clusterEntry ?? {}, flags);
  const user = userWithFlags(userEntry ?? own?.user ?? {}, flags);
  const server = serverUrl(cluster.server ?? refuse(whyNoServer(config, context)));
  refuseContradictions(cluster, user);
  return {
    context,
    namespace: flags.namespace || chosen.namespace || pod?.namespace || 'default',
    server,
    cluster,
    user,
  };
}
