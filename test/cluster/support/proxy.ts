import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A request that reached the proxy. It is held until one of the methods answers it. */
class Call {
  readonly at = Date.now();

  constructor(
    private readonly admin,
    request,
    readonly response,
    /** The body, as text. */
    readonly body,
  ) {
    this.method = request.method;
    this.headers = request.headers;
    this.url = new URL(request.url, 'https://127.0.0.1');
    const route = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/[^/]+(?=\/))?\/([^/]+)\/?([^/]+)?\/?([^/]+)?/;
    [, this.resource, this.name, this.subresource] = route.exec(this.url.pathname) ?? [];
    this.watch = this.url.searchParams.get('watch') === 'true';
  }

  /** Passes it on, and the reply back. */
  async forward() {
    const reply = await this.send();
    this.response.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.pipe(this.response);
    this.upstream = reply;
  }

  /** Lets the server act on it, and then cuts the connection in place of the reply. */
  async loseReply() {
    await buffer(await this.send());
    this.cut();
  }

  /** Passes on the first half of the reply, and then cuts the connection. */
  async cutReply() {
    const reply = await this.send();
    const whole = await buffer(reply);
    this.response
      .writeHead(reply.statusCode, reply.headers)
      .write(whole.subarray(0, whole.length >> 1), () => this.cut());
  }

  reply(code, type, text, headers = {}) {
    this.response.writeHead(code, { 'content-type': type, ...headers }).end(text);
  }

  /** Answers with a Status, as the API server would. */
  refuse(code, message = 'refused by the test', headers = {}) {
    this.reply(code, 'application/json', JSON.stringify({ kind: 'Status', status: 'Failure', code, message }), headers);
  }

  /** Stops passing on a watch's events, and leaves its connection open. */
  silence() {
    this.upstream.unpipe(this.response);
  }

  cut() {
    this.response.destroy();
  }

  private async send() {
    const { server, agent } = this.admin;
    const { method, headers, url } = this;
    const options = { method, headers, ca: agent.options.ca, agent: false };
    const request = https.request(server + url.pathname + url.search, options).on('error', () => this.cut());
    this.response.on('close', () => request.destroy());
    return (await once(request.end(this.body), 'response'))[0];
  }
}

/** Starts a loopback HTTPS proxy in front of the test server, with the server's own certificate, for this test. */
export async function startProxy(admin) {
  const proxy = {
    /** Every request so far. */
    calls: [],
    connections: 0,
    /** Set this to decide each request's fate. */
    intercept: (call) => call.forward(),
    /** The watches that are open now. */
    watches: () => proxy.calls.filter((call) => call.watch && call.upstream && !call.response.closed),
  };
  const [cert, key] = ['server.crt', 'server.key'].map((name) => readFileSync(join(dirname(admin.caFile), name)));
  const server = https.createServer({ cert, key, keepAliveTimeout: 60_000 }, async (request, response) => {
    try {
      const call = new Call(admin, request, response, (await buffer(request)).toString());
      proxy.calls.push(call);
      await proxy.intercept(call);
    } catch {
      response.destroy();
    }
  });
  server.on('secureConnection', () => proxy.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(proxy, { server: `https://127.0.0.1:${server.address().port}` });
}
