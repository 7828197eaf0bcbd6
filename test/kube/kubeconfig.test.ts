import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { podAccount } from '../../src/kube/config/pod.js';
import { chooseTarget } from '../../src/kube/config/target.js';
import { cli, scratchFile, scratchFolder } from '../support/cli.js';

const CONTEXT = 'current-context: eu\ncontexts: [{name: eu, context: {cluster: eu}}]\n';

test('with no kubeconfig, the message says where it was looked for', async () => {
  const { stderr, code } = await cli(['get', 'shop']);
  expect(stderr).toMatch(/^Error: no kubeconfig found at \/nonexistent\/.kube\/config\n.*--kubeconfig/);
  expect(code).toBe(1);
});

test.each([
  ['no current context', 'contexts: []', /has no current context\nPass --context/],
  ['a context whose cluster is gone', CONTEXT, /cluster "eu" does not exist/],
  ['a cluster with no server', `${CONTEXT}clusters: [{name: eu}]`, /context "eu" names no server/],
  ['a bad address', `${CONTEXT}clusters: [{name: eu, cluster: {server: "ftp://s3cret"}}]`, /is not a URL/],
  [
    'a slip in the indentation',
    'users:\n- name: kim\n  user:\n    token: s3cret\n   as: x',
    /config: line 5: bad indent/,
  ],
  ['a password that reads as an alias', 'users:\n- user:\n    password: *s3cret', /line 3: unidentified alias$/m],
  ['a password that reads as a tag', 'users:\n- user:\n    password: !s3cret x', /line \d: unknown tag$/m],
  ['a number for text', 'contexts: [{context: {namespace: 0123}}]', /contexts\[0\].context.namespace must be text/],
  ['a bare token', 's3cret', /the file must be a mapping/],
  ['a manifest', 'kind: Rollout', /kind must be Config, not Rollout/],
])('a kubeconfig with %s is explained, and no secret is shown', async (_, content, message) => {
  const { stderr, code } = await cli(['get', 'shop', '--kubeconfig', scratchFile('config', content)]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('s3cret');
  expect(code).toBe(1);
});

describe('in a pod', () => {
  function choose(kubeconfig, flags = {}) {
    const root = scratchFolder();
    const account = join(root, 'var/run/secrets/kubernetes.io/serviceaccount');
    mkdirSync(account, { recursive: true });
    writeFileSync(join(account, 'token'), 'own');
    writeFileSync(join(account, 'namespace'), 'ci\n');
    const env = { KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '8080' };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const KUBECONFIG = kubeconfig ? scratchFile('config', kubeconfig) : '/nonexistent';
    const target = chooseTarget({ flags, env: { KUBECONFIG } }, podAccount(env, root));
    return { ...target, server: target.server.origin, account };
  }

  test("the pod's own cluster, account and namespace are used", () => {
    const { account, ...target } = choose(undefined);
    expect(target).toMatchObject({ context: undefined, server: 'https://[::1]:8080', namespace: 'ci' });
    expect(target.user).toEqual({ tokenFile: join(account, 'token') });
    expect(target.cluster['certificate-authority']).toBe(join(account, 'ca.crt'));
  });

  test("a kubeconfig wins, but lends the pod's namespace if it names none", () => {
    const target = choose(`${CONTEXT}clusters: [{name: eu, cluster: {server: "https://eu.example"}}]`);
    expect([target.server, target.namespace, target.user]).toEqual(['https://eu.example', 'ci', {}]);
  });

  test("--server is not sent the pod's token", () => {
    expect(choose(undefined, { server: 'https://eu.example' }).user).toEqual({});
  });

  test("a mistaken context never leads to the pod's cluster", () => {
    expect(() => choose(undefined, { context: 'typo' })).toThrow('context "typo" does not exist');
    expect(() => choose(CONTEXT)).toThrow('cluster "eu" does not exist');
  });
});
