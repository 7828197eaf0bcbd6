import { existsSync, readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { UserEntry } from '../config/entries.js';
import type { Target } from '../config/target.js';
import { describeSystemError, KubeError } from '../error.js';
import type { ConnectionOptions } from '../options.js';

/** What a login gave. The certificate and key are PEM text. */
export interface Login {
  token?: string;
  cert?: string;
  key?: string;
  /** Milliseconds since the epoch. */
  expires?: number;
}

export type TlsSettings = Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;

/** All that a request needs to trust the server and to say who sends it. */
export interface Identity {
  headers: OutgoingHttpHeaders;
  tls: TlsSettings;
  expires: number;
}

/** Tokens in files are rotated while they are still valid. */
const TOKEN_FILE_LIFE = 60_000;
const SYSTEM_ROOTS = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];

/** Node writes a header's characters as single bytes, and the server reads UTF-8. */
function headerValue(value: unknown): string {
  return Buffer.from(String(value)).toString('latin1');
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers = Object.entries({
    'Impersonate-User': user.as,
    'Impersonate-Uid': user['as-uid'],
    'Impersonate-Group': user['as-groups'],
    ...Object.fromEntries(extras.map(([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values])),
  });
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (value ? [[name, [value].flat().map(headerValue)]] : [])),
  );
}

async function logIn(target: Target, options: ConnectionOptions): Promise<Login> {
  const { token, tokenFile, username, exec, 'auth-provider': provider, ...user } = target.user;
  if (tokenFile && (!token || existsSync(tokenFile)))
    return { token: readFileSync(tokenFile, 'utf8').trim(), expires: Date.now() + TOKEN_FILE_LIFE };
  if (token || username) return { token: token?.trim() };
  if (provider) return (await import('./auth-provider.js')).providerLogin(target, options);
  if (!exec || user['client-certificate'] || user['client-certificate-data']) return {};
  return (await import('./exec-plugin.js')).pluginLogin(exec, target.cluster, options);
}

async function secureIdentity(target: Target, options: ConnectionOptions): Promise<Identity> {
  const { cluster, user, server } = target;
  const { token, cert, key, expires = Number.POSITIVE_INFINITY } = await logIn(target, options);
  const skipTLSVerify = Boolean(cluster['insecure-skip-tls-verify']);
  const caData = cluster['certificate-authority-data'];
  const roots = caData || skipTLSVerify ? [] : [options.env.SSL_CERT_FILE ?? '', ...SYSTEM_ROOTS];
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'chosen',
      server: server.href,
      caFile: cluster['certificate-authority'] ?? roots.find(existsSync),
      caData,
      skipTLSVerify,
      tlsServerName: cluster['tls-server-name'],
    },
    {
      name: 'chosen',
      token,
      username: user.username,
      password: user.password ?? '',
      certFile: user['client-certificate'],
      certData: cert ? btoa(cert) : user['client-certificate-data'],
      keyFile: cert ? undefined : user['client-key'],
      keyData: key ? btoa(key) : user['client-key-data'],
    },
  );
  const applied: RequestOptions = {};
  await config.applyToHTTPSOptions(applied);
  const { agent: _perRequest, auth, headers, ...tls } = applied;
  const basic = auth && { Authorization: `Basic ${Buffer.from(auth).toString('base64')}` };
  return { headers: { ...basic, ...(headers as OutgoingHttpHeaders), ...impersonation(user) }, tls, expires };
}

export async function identify(target: Target, options: ConnectionOptions): Promise<Identity> {
  // Like kubectl, send no credentials in the clear.
  if (target.server.protocol === 'http:')
    return { headers: impersonation(target.user), tls: {}, expires: Number.POSITIVE_INFINITY };
  try {
    return await secureIdentity(target, options);
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    // A key or a token that was pasted where its file's name belongs must not be shown.
    const file = path && path.length < 200 && !path.includes('\n') ? path : 'a file';
    const cause = describeSystemError(error);
    throw new KubeError('config', `cannot read ${file}, which the kubeconfig or a flag names: ${cause}`);
  }
}
