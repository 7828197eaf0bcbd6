import type { Agent, AgentOptions } from 'node:http';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';

/** A file of its own, so that these libraries load only where there is a proxy. */
export function proxyAgent(proxy: URL, secure: boolean, pool: AgentOptions): Agent {
  // As in Go, a SOCKS proxy resolves the server's name.
  if (proxy.protocol.startsWith('socks'))
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), { keepAlive: pool.keepAlive });
  return new (secure ? HttpsProxyAgent : HttpProxyAgent)({ ...pool, proxy });
}
