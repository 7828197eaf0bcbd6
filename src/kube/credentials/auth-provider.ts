import { isMap } from '../config/entries.js';
import { chooseTarget, type Target } from '../config/target.js';
import { KubeError } from '../error.js';
import { parseObject } from '../json.js';
import type { ConnectionOptions } from '../options.js';
import type { Login } from './identity.js';
import { runLogin } from './program.js';

/** kubectl renews a token this long before it ends. */
const MARGIN = 10_000;

function validLogin({ user }: Target): Login | undefined {
  const config = user['auth-provider']?.config;
  const token = isMap(config) ? String(config['id-token']) : '';
  const claims = parseObject(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  const expires = Number(claims?.exp) * 1000 - MARGIN;
  return expires > Date.now() ? { token, expires } : undefined;
}

/**
 * The `oidc` auth provider, the only one that kubectl still has. kubectl does the renewing: a refresh token may be
 * good for one use, so whoever uses it must save the next one in the kubeconfig, under kubectl's lock.
 */
export async function providerLogin(target: Target, options: ConnectionOptions): Promise<Login> {
  const name = target.user['auth-provider']?.name;
  if (name !== 'oidc') {
    const advice = "Use your cloud's exec credential plugin, such as gke-gcloud-auth-plugin or kubelogin.";
    throw new KubeError('config', `the auth provider "${name}" has been removed from kubectl\n${advice}`);
  }
  const current = validLogin(target);
  if (current) return current;

  const flags = { ...options.flags, context: target.context };
  const { kubeconfig, context, cluster, user, server, certificateAuthority, insecureSkipTlsVerify } = flags;
  const tls = { 'certificate-authority': certificateAuthority, 'insecure-skip-tls-verify': insecureSkipTlsVerify };
  const chosen = Object.entries({ kubeconfig, context, cluster, user, server, ...tls });
  const args = ['get', '--raw=/version', ...chosen.flatMap(([flag, value]) => (value ? `--${flag}=${value}` : []))];
  await runLogin({ command: 'kubectl', args, env: options.env, interactive: false });
  const fresh = chooseTarget({ ...options, flags });
  const renewed = fresh.server.href === target.server.href ? validLogin(fresh) : undefined;
  if (!renewed) throw new KubeError('unauthorized', 'the OIDC credential in the kubeconfig has expired\nLog in again.');
  return renewed;
}
