import type { Liveness } from '../../render/live/frame.js';
import type { Screen, View } from '../../render/live/screen.js';
import type { Cluster, Update } from '../../source/cluster.js';
import type { Context } from './context.js';

/** Takes over the terminal. Ink is slow to load, so this is the only way to it. */
export async function openScreen(context: Context, view: View): Promise<Screen> {
  const { Screen } = await import('../../render/live/screen.js');
  return new Screen(context.process, context.out, view);
}

export function clusterName({ context, server }: Cluster): string {
  return context ?? server;
}

/** `prod-eu / shop`. An empty namespace means all of them. */
export function placeOf(source: string, namespace: string): string {
  return `${source} / ${namespace || 'all namespaces'}`;
}

export function livenessOf({ snapshot, disconnected }: Update<unknown>, place: string): Liveness {
  return { origin: snapshot.origin, now: snapshot.clock.now, place, disconnected };
}
