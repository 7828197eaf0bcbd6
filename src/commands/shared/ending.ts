import { SECOND } from '../../model/time.js';
import type { Context } from './context.js';

export const INTERRUPTED_EXIT = 130;

/** A longer timer would fire at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** What ends a watch. The reason is the name of a signal, or `timeout`. */
export function endingOf(context: Context, timeoutSeconds = 0): AbortController {
  const ending = new AbortController();
  const interrupted = context.interrupted();
  if (interrupted.aborted) ending.abort(interrupted.reason);
  interrupted.addEventListener('abort', () => ending.abort(interrupted.reason));
  if (timeoutSeconds) setTimeout(() => ending.abort('timeout'), Math.min(timeoutSeconds * SECOND, LONGEST_TIMER));
  return ending;
}
