import { chooseTarget, type Target } from '../config/target.js';
import type { ConnectionOptions } from '../options.js';
import { type Identity, identify } from './identity.js';

/** A login that fails, or that the server refuses at once, is not tried again sooner: it may open a browser. */
const RENEWAL_PAUSE = 5000;

/** Keeps one identity for all requests, so that a credential plugin runs once until its credential ends. */
export class Session {
  private pending: Promise<Identity> | undefined;
  private settled: Identity | undefined;
  private renewAt = Number.POSITIVE_INFINITY;
  private lastRefusal = 0;

  constructor(
    private readonly target: Target,
    private readonly options: ConnectionOptions,
  ) {}

  current(): Promise<Identity> {
    if (!this.pending) return this.begin(this.target);
    return Date.now() < this.renewAt ? this.pending : this.begin(this.reread());
  }

  /** Call when the server refused `identity`. Says whether there is now another one to try. */
  async replace(identity: Identity): Promise<boolean> {
    if (identity === this.settled && Date.now() - this.lastRefusal > RENEWAL_PAUSE) {
      this.lastRefusal = Date.now();
      this.renewAt = 0;
    }
    const next = await this.current();
    return JSON.stringify([next.headers, next.tls.cert]) !== JSON.stringify([identity.headers, identity.tls.cert]);
  }

  private begin(target: Target): Promise<Identity> {
    this.settled = undefined;
    this.renewAt = Number.POSITIVE_INFINITY;
    this.pending = identify(target, this.options).then(
      (identity) => {
        this.settled = identity;
        this.renewAt = Math.max(identity.expires, Date.now() + RENEWAL_PAUSE);
        return identity;
      },
      (error: unknown) => {
        this.renewAt = Date.now() + RENEWAL_PAUSE;
        throw error;
      },
    );
    return this.pending;
  }

  /** Picks up a new login from the kubeconfig, but never another context's or another server's. */
  private reread(): Target {
    const { target, options } = this;
    try {
      const fresh = chooseTarget({ ...options, flags: { ...options.flags, context: target.context } });
      return fresh.context === target.context && fresh.server.href === target.server.href ? fresh : target;
    } catch {
      return target;
    }
  }
}
