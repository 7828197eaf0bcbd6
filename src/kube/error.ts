export type Failure =
  | 'config'
  | 'unreachable'
  | 'timeout'
  /** The request went out and no whole reply came back, so a write may or may not have landed. */
  | 'reply-lost'
  | 'unauthorized'
  | 'forbidden'
  | 'not-found'
  /** The cluster does not serve the kind at all. */
  | 'not-served'
  | 'conflict'
  | 'expired'
  | 'invalid'
  | 'server';

/** A request that failed. The message is for the user, and holds no credentials. */
export class KubeError extends Error {
  constructor(
    readonly failure: Failure,
    message: string,
    readonly statusCode?: number,
  ) {
    super(message);
  }
}

export function failedWith(error: unknown, ...failures: Failure[]): error is KubeError {
  return error instanceof KubeError && failures.includes(error.failure);
}
