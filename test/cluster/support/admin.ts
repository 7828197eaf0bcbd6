import { readFileSync } from 'node:fs';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { load } from 'js-yaml';

/** The administrator's client for the test server. It shares no code with the program under test. */
export class Admin {
  private readonly resources = new Map();

  constructor(readonly kubeconfig) {
    const { clusters, users } = load(readFileSync(kubeconfig, 'utf8'));
    this.server = clusters[0].cluster.server;
    if (new URL(this.server).hostname !== '127.0.0.1') throw new Error(`${this.server} is not a loopback test server`);
    this.caFile = clusters[0].cluster['certificate-authority'];
    this.token = users[0].user.token;
    this.agent = new https.Agent({ keepAlive: true, timeout: 5000, maxSockets: 16, ca: readFileSync(this.caFile) });
  }

  /** A failure throws an error whose `code` is the HTTP status. */
  async send(method, path, body = undefined, type = 'application/json') {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const length = Buffer.byteLength(payload);
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': type, 'content-length': length };
    const response = await new Promise((resolve, reject) => {
      https
        .request(this.server + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
    const reply = await text(response);
    const code = response.statusCode;
    if (code >= 300) throw Object.assign(new Error(`${method} ${path}: ${code} ${reply}`), { code });
    return response.headers['content-type']?.includes('json') ? JSON.parse(reply) : reply;
  }

  /** Where the server keeps the objects of this one's kind, and whether their status is written apart. */
  async collectionOf({ apiVersion, kind, metadata }) {
    const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    if (!this.resources.has(root)) this.resources.set(root, this.send('GET', root));
    const { resources } = await this.resources.get(root);
    const resource = resources.find((each) => each.kind === kind && !each.name.includes('/'));
    if (!resource) throw new Error(`the test server has no ${kind} in ${apiVersion}: add it to kinds.ts`);
    const scope = resource.namespaced && metadata?.namespace ? `/namespaces/${metadata.namespace}` : '';
    const hasStatus = resources.some(({ name }) => name === `${resource.name}/status`);
    return { path: `${root}${scope}/${resource.name}`, hasStatus };
  }

  async pathOf(object) {
    return `${(await this.collectionOf(object)).path}/${object.metadata.name}`;
  }

  /** Creates the object, with its status if it has one. */
  async create(object) {
    const { path, hasStatus } = await this.collectionOf(object);
    const created = await this.send('POST', path, object);
    return hasStatus && object.status ? this.setStatus(created, object.status) : created;
  }

  /** The object as it is now. Here and below, `object` needs only `apiVersion`, `kind` and `metadata`. */
  async get(object) {
    return this.send('GET', await this.pathOf(object));
  }

  async list(apiVersion, kind, namespace) {
    const { path } = await this.collectionOf({ apiVersion, kind, metadata: { namespace } });
    return (await this.send('GET', path)).items.map((item) => ({ apiVersion, kind, ...item }));
  }

  /** A JSON merge patch. */
  async patch(object, body, subresource = '') {
    const path = `${await this.pathOf(object)}${subresource && `/${subresource}`}`;
    return this.send('PATCH', path, body, 'application/merge-patch+json');
  }

  /** Merges fields into the status, as a controller would. */
  async setStatus(object, status) {
    return this.patch(object, { status }, (await this.collectionOf(object)).hasStatus ? 'status' : '');
  }

  async delete(object) {
    return this.send('DELETE', await this.pathOf(object), { gracePeriodSeconds: 0, propagationPolicy: 'Background' });
  }
}
