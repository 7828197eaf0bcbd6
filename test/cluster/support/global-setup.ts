import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requirePrograms, startControlPlane } from './control-plane.js';

/** One server for all test files. `TEST_KUBECONFIG` names one that `startControlPlane` has already started. */
export default async function setUp({ provide }) {
  if (process.env.TEST_KUBECONFIG) {
    requirePrograms('kubectl', 'openssl');
    provide('kubeconfig', process.env.TEST_KUBECONFIG);
    return undefined;
  }
  const folder = mkdtempSync(join(tmpdir(), 'rollouts-cluster-'));
  const { kubeconfig, stop } = await startControlPlane(folder);
  provide('kubeconfig', kubeconfig);
  return async () => {
    await stop();
    rmSync(folder, { recursive: true, force: true });
  };
}
