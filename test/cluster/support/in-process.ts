import { onTestFinished } from 'vitest';
import { connect } from '../../../src/source/connect.js';
import { until } from './until.js';

/** The program's own `Cluster` for a sandbox, for what no command shows. */
export function clusterOf({ kubeconfig }, flags = {}) {
  return connect({ flags: { kubeconfig, ...flags }, env: {}, interactive: () => false });
}

/** Follows a computation until the test ends. `reaches` waits until the latest update passes a test. */
export function following(cluster, compute, options = {}) {
  const ending = new AbortController();
  const updates = [];
  let failure: unknown;
  const ended = (async () => {
    for await (const update of cluster.follow(compute, { ...options, signal: ending.signal })) updates.push(update);
  })().catch((error) => {
    failure = error;
    return error;
  });
  const stop = () => {
    ending.abort();
    return ended;
  };
  onTestFinished(stop);
  const reaches = (passes) =>
    until(
      () => {
        if (failure) throw failure;
        return updates.length > 0 && passes(updates.at(-1)) && updates.at(-1);
      },
      () => `${passes}, after ${JSON.stringify(updates.map(({ value, disconnected }) => ({ value, disconnected })))}`,
    );
  return { updates, ended, stop, reaches };
}
