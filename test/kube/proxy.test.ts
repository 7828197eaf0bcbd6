import { expect, test } from 'vitest';
import { proxyFor } from '../../src/kube/proxy.js';

test.each([
  ['https://api.corp.example', '', true],
  ['https://api.corp.example', '*', false],
  ['https://api.corp.example', 'other.example, CORP.example', false],
  ['https://api.corp.example', '.corp.example', false],
  ['https://api.corp.example', '*.corp.example', false],
  ['https://corp.example', '.corp.example', true],
  ['https://notcorp.example', 'corp.example', true],
  ['https://corp.example', 'corp.example:443', false],
  ['https://corp.example:6443', 'corp.example:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.128/25,2001:db8::/32,192.0.2.0/99,2.7', true],
  ['https://192.0.2.7:6443', '192.0.2.7:6443', false],
  ['https://[2001:db8::7]', '2001:db8::/32', false],
  ['https://[2001:db8::7]', '2001:db8:0::7', false],
  ['https://[2001:db8::7]:6443', '[2001:db8::7]:6443', false],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]:6443', '', false],
  ['https://localhost:6443', '', false],
  ['http://api.corp.example', '', false],
])('%s with NO_PROXY=%s goes through HTTPS_PROXY: %s', (server, exemptions, proxied) => {
  const proxy = proxyFor(new URL(server), undefined, { https_proxy: 'proxy.example:3128', NO_PROXY: exemptions });
  expect(proxy?.href).toBe(proxied ? 'http://proxy.example:3128/' : undefined);
});
