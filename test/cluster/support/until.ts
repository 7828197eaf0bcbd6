import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `condition` gives something true, and gives that. The limit only ends a test that hangs. */
export async function until(condition, describe = () => `${condition}`, limit = 90_000) {
  for (const end = Date.now() + limit; Date.now() < end; await sleep(25)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${describe()}`);
}
