import { formatTime } from '../../../model/time.js';
import type { Change } from '../../../render/live/changes.js';
import type { Update } from '../../../source/cluster.js';
import type { Context } from '../../shared/context.js';
import type { GetFlags } from '../flags.js';

/** A watch for a pipe or a log: one line each time that an object changes. */
export class ChangeLog {
  private told = new Map<string, string>();
  private disconnected = false;

  constructor(
    private readonly context: Context,
    private readonly namespace: string,
    private readonly format: GetFlags['output'],
  ) {}

  /** `changes` holds every object that exists now, so one that is left out has been deleted. */
  show(changes: Change[], { snapshot, disconnected }: Update<unknown>): void {
    const at = formatTime(snapshot.clock.now);
    this.tellConnection(disconnected);
    const present = new Map(changes.map(({ name, key }) => [name, key]));
    for (const { name, text, json, key } of changes) {
      if (this.told.get(name) !== key) this.print(at, name, text, { deleted: false, ...json });
    }
    for (const name of this.told.keys()) {
      if (!present.has(name)) this.print(at, name, 'Deleted', { deleted: true, namespace: this.namespace, name });
    }
    this.told = present;
  }

  private tellConnection(outage: Update<unknown>['disconnected']): void {
    const { err } = this.context;
    if (outage && !this.disconnected)
      err.line(`reconnecting, data is from ${formatTime(outage.since)}: ${outage.reason}`);
    if (!outage && this.disconnected) err.line('reconnected');
    this.disconnected = Boolean(outage);
  }

  private print(at: string, name: string, text: string, json: object): void {
    const { out } = this.context;
    if (this.format === 'json') out.jsonLine({ at, ...json });
    else if (this.format === 'yaml') {
      out.line('---');
      out.yaml({ at, ...json });
    } else out.line(`${at}  ${name}  ${text}`);
  }
}
