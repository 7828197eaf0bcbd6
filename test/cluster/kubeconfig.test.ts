import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { admin, startKubectl } from './support/cluster.js';
import { kubeconfigOf } from './support/control-plane.js';
import { bareRollout } from './support/objects.js';
import { startProxy } from './support/proxy.js';

/** Two "clusters", `a` and `b`, each with a kubeconfig. They note who asks for a Rollout, and let anyone in. */
async function twoClusters() {
  const folder = scratchFolder();
  const write = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content.constructor === Object ? dump(content) : content);
    return path;
  };
  const world = { folder, write, seen: [] };
  for (const name of ['a', 'b']) {
    const proxy = await startProxy(admin);
    proxy.intercept = (call) => {
      const as = Object.entries(call.headers).filter(([header]) => header.startsWith('impersonate-'));
      const [, prefix, namespace] =
        /^(.*)\/apis\/argoproj.io\/v1alpha1\/namespaces\/(.*)\/rollouts\/shop$/.exec(call.url.pathname) ?? [];
      const who = [
        call.headers.authorization ?? 'nobody',
        ...as.map(([header, value]) => `${header.slice(12)}=${value}`).sort(),
      ];
      if (namespace) {
        world.seen.push([name + prefix, namespace, ...who].join(' '));
        return call.reply(
          200,
          'application/json',
          JSON.stringify({ ...bareRollout('shop'), metadata: { name: 'shop', namespace } }),
        );
      }
      call.url.pathname = call.url.pathname.replace(/^\/k8s\/one/, '');
      call.headers = { accept: call.headers.accept, authorization: `Bearer ${admin.token}` };
      return call.forward();
    };
    const config = ({ cluster = {}, user = { token: `token-${name}` }, ...rest } = {}) => {
      const reach = JSON.parse(
        JSON.stringify({ server: proxy.server, 'certificate-authority': admin.caFile, ...cluster }),
      );
      return kubeconfigOf({ name, namespace: `ns-${name}`, cluster: reach, user, ...rest });
    };
    world[name] = { server: proxy.server, config, path: write(name, config()) };
  }
  return { ...world, both: `${world.a.path}:${world.b.path}` };
}

/** Asks for a Rollout with kubectl or the plugin, and gives what the clusters saw. */
async function ask(world, command, { config = undefined, KUBECONFIG = undefined, flags = [] }) {
  const env = {
    HOME: world.folder,
    KUBECONFIG: config ? world.write('own/config', config) : (KUBECONFIG ?? world.both),
  };
  const result = await startKubectl([...command, ...flags], { env, cwd: world.folder }).ended;
  return { ...result, seen: world.seen.splice(0) };
}

const KUBECTL = ['get', 'rollouts.argoproj.io', 'shop'];
const PLUGIN = ['rollouts', 'get', 'shop'];
const A = 'a ns-a Bearer token-a';
const B = 'b ns-b Bearer token-b';
const EXEC = 'client.authentication.k8s.io/v1';
const credential = JSON.stringify({ apiVersion: EXEC, kind: 'ExecCredential', status: { token: 'from-plugin' } });
const exec = { apiVersion: EXEC, command: 'echo', args: [credential], interactiveMode: 'Never' };
const flags =
  (...words) =>
  () => ({ flags: words });
const userIs =
  (user, ...words) =>
  ({ a }) => ({ config: a.config({ user }), flags: words });
const clusterIs =
  (cluster, ...words) =>
  ({ a }) => ({ config: a.config({ cluster }), flags: words });
const ownFile = (name, content, arrange) => (world) => {
  world.write(name, content);
  return arrange(world);
};

describe('kubectl and the plugin reach the same cluster, as the same user', () => {
  test.each([
    ["the first file's current context", A, flags()],
    ['the files in the other order', B, ({ a, b }) => ({ KUBECONFIG: `${b.path}:${a.path}` })],
    [
      'missing, empty and repeated files',
      B,
      ({ a, b, write }) => ({ KUBECONFIG: `/nonexistent::${write('empty', '')}:${b.path}:${a.path}:${b.path}` }),
    ],
    [
      'a file that only sets the context',
      B,
      ({ both, write }) => ({ KUBECONFIG: `${write('pick', 'current-context: b')}:${both}` }),
    ],
    [
      'a name that two files define',
      A,
      ({ a, b, write }) => ({
        KUBECONFIG: `${a.path}:${write('twin', b.config({ name: 'a', user: { token: 'twin', as: 'twin' } }))}`,
      }),
    ],
    ['the file in the home folder', B, ({ b, write }) => write('.kube/config', b.config()) && { KUBECONFIG: '' }],
    ['--kubeconfig over KUBECONFIG', B, flags('--kubeconfig', 'b')],
    ['--context', B, flags('--context', 'b')],
    ['an empty --context', A, flags('--context=')],
    ['--cluster', 'b ns-a Bearer token-a', flags('--cluster', 'b')],
    ['--user', 'a ns-a Bearer token-b', flags('--user', 'b')],
    ['--server', 'b ns-a Bearer token-a', ({ b }) => ({ flags: ['--server', b.server] })],
    ['-n and --token', 'a other Bearer given', flags('-n', 'other', '--token', 'given')],
    [
      'flags alone',
      'b default Bearer given',
      ({ b }) => ({
        KUBECONFIG: '/nonexistent',
        flags: ['-s', b.server, '--token=given', '--certificate-authority', admin.caFile],
      }),
    ],
    ['a context with no namespace', 'a default Bearer token-a', ({ a }) => ({ config: a.config({ namespace: '' }) })],
    [
      'a path in the address',
      'a/k8s/one ns-a Bearer token-a',
      ({ a }) => ({ config: a.config({ cluster: { server: `${a.server}/k8s/one/` } }) }),
    ],
    [
      'a CA file beside the kubeconfig',
      A,
      ownFile('own/ca.crt', readFileSync(admin.caFile), clusterIs({ 'certificate-authority': 'ca.crt' })),
    ],
    [
      'CA data',
      A,
      clusterIs({
        'certificate-authority': undefined,
        'certificate-authority-data': readFileSync(admin.caFile, 'base64'),
      }),
    ],
    [
      '--insecure-skip-tls-verify over a CA',
      A,
      clusterIs({ 'tls-server-name': 'wrong.localhost' }, '--insecure-skip-tls-verify'),
    ],
    ['tls-server-name', A, clusterIs({ 'tls-server-name': 'cluster.localhost' })],
    [
      'tokenFile over token',
      'a ns-a Bearer filed',
      ownFile('own/token', 'filed\n', userIs({ token: 'inline', tokenFile: 'token' })),
    ],
    ['a user name and password', `a ns-a Basic ${btoa('kim:pass')}`, userIs({ username: 'kim', password: 'pass' })],
    ['a credential plugin', 'a ns-a Bearer from-plugin', userIs({ exec })],
    ['--token over a credential plugin', 'a ns-a Bearer given', userIs({ exec }, '--token=given')],
    [
      'impersonation by flags',
      `${A} group=x, y uid=7 user=kim`,
      flags('--as=kim', '--as-group=x', '--as-group=y', '--as-uid=7'),
    ],
    [
      'impersonation in the file',
      'a ns-a Bearer t extra-a%2fb=c group=x user=kim',
      userIs({ token: 't', as: 'kim', 'as-groups': ['x'], 'as-user-extra': { 'a/b': ['c'] } }),
    ],
    [
      '--as-group over the file',
      'a ns-a Bearer t group=y user=kim',
      userIs({ token: 't', as: 'kim', 'as-groups': ['x'] }, '--as-group=y'),
    ],
    [
      'a key that is set twice',
      'a later Bearer token-a',
      ({ a }) => ({ config: dump(a.config()).replace(/( +)namespace: ns-a/, '$&\n$1namespace: later') }),
    ],
    ['two files joined into one', B, ({ a, b }) => ({ config: dump(a.config()) + dump(b.config()) })],
    ['two documents', A, ({ a, b }) => ({ config: `${dump(a.config())}---\n${dump(b.config())}` })],
    ['CRLF and a byte order mark', A, ({ a }) => ({ config: `\ufeff${dump(a.config()).replaceAll('\n', '\r\n')}` })],
    ['UTF-16', A, ({ a }) => ({ config: Buffer.from(`\ufeff${dump(a.config())}`, 'utf16le') })],
  ])('%s', async (_, expected, arrange) => {
    const world = await twoClusters();
    const setting = arrange(world);
    expect((await ask(world, KUBECTL, setting)).seen).toEqual([expected]);
    expect(await ask(world, PLUGIN, setting)).toMatchObject({ seen: [expected], code: 0 });
  });
});

describe('kubectl and the plugin both refuse', () => {
  test.each([
    ['an unknown context', /context "c" does not exist.*\n.*a, b/, flags('--context=c')],
    ['an unknown cluster', /cluster "c" does not exist/, flags('--cluster=c')],
    ['an unknown user', /user "c" does not exist/, flags('--user=c')],
    ['a missing --kubeconfig', /cannot read kubeconfig gone: no such file/, flags('--kubeconfig=gone')],
    [
      'a current context that is gone',
      /context "c" does not exist/,
      ({ a }) => ({ config: { ...a.config(), 'current-context': 'c' } }),
    ],
    [
      'a broken file among sound ones',
      /broken: line 2/,
      ({ both, write }) => ({ KUBECONFIG: `${both}:${write('broken', 'a: [\n')}` }),
    ],
    [
      'one name twice in a file',
      /two clusters named "a"/,
      ({ a, b }) => ({
        config: { ...a.config(), clusters: [...a.config().clusters, ...b.config({ name: 'a' }).clusters] },
      }),
    ],
    ['a group with no user', /needs a user too/, flags('--as-group=x')],
    [
      'a CA that is also not to be checked',
      /both certificate-authority and insecure/,
      clusterIs({ 'insecure-skip-tls-verify': true }),
    ],
    [
      'CA data that is no certificate',
      /holds no PEM certificate/,
      clusterIs({ 'certificate-authority': undefined, 'certificate-authority-data': btoa('junk') }),
    ],
    ['a missing CA file', /cannot read .*gone.crt.*no such file/, clusterIs({ 'certificate-authority': 'gone.crt' })],
    [
      'a certificate that no CA vouches for',
      /cannot trust the certificate/,
      clusterIs({ 'certificate-authority': undefined }),
    ],
    [
      'a certificate for another name',
      /cannot trust the certificate.*wrong.localhost/,
      clusterIs({ 'tls-server-name': 'wrong.localhost' }),
    ],
    ['a removed auth provider', /"gcp" has been removed/, userIs({ 'auth-provider': { name: 'gcp' } })],
    ['a namespace that would change the path', /not a valid namespace/, flags('-n', '../ns-b')],
  ])('%s', async (_, message, arrange) => {
    const world = await twoClusters();
    const setting = arrange(world);
    expect(await ask(world, KUBECTL, setting)).toMatchObject({ seen: [], code: 1 });
    expect(await ask(world, PLUGIN, setting)).toMatchObject({
      seen: [],
      code: 1,
      stderr: expect.stringMatching(message),
    });
  });
});
