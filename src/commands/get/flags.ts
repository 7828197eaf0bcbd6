import type { InputFlags } from '../shared/input.js';

export interface GetFlags extends InputFlags {
  output?: 'json' | 'yaml';
  watch?: boolean;
  untilDone?: boolean;
  /** 0 means no limit. */
  timeoutSeconds?: number;
}
