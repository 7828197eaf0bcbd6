import { formatTime } from '../../model/time.js';
import type { Output } from '../../render/output.js';
import type { Update } from '../../source/cluster.js';

/** Says when a watch loses its connection, and when it has it again. */
export class OutageNotice {
  /** What is wrong, while something is. */
  reason: string | undefined;

  constructor(private readonly err: Output) {}

  update(outage: Update<unknown>['disconnected']): void {
    if (outage && this.reason === undefined) {
      this.err.line(`reconnecting, data is from ${formatTime(outage.since)}: ${outage.reason}`);
    }
    if (!outage && this.reason !== undefined) this.err.line('reconnected');
    this.reason = outage?.reason;
  }
}
