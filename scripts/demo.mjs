// Shows the tree and the diagnosis of a recorded fault. It needs no cluster.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const recording = ['-f', 'examples/ping-pong-unpinned.yaml'];
// doctor exits 1 when it finds a fault, which here is the point.
const SHOWN = [
  { args: ['get', 'shop', ...recording], exitCode: 0 },
  { args: ['doctor', 'shop', ...recording], exitCode: 1 },
];

for (const { args, exitCode } of SHOWN) {
  console.log(`\n$ kubectl rollouts ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['bin/kubectl-rollouts', ...args], { cwd, stdio: 'inherit' });
  if (status !== exitCode) process.exit(1);
}
