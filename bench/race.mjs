import { spawnSync } from 'node:child_process';

function runOnce(argv, kubeconfig) {
  const options = { env: { PATH: process.env.PATH, KUBECONFIG: kubeconfig }, stdio: ['ignore', 'ignore', 'pipe'] };
  const start = performance.now();
  const { status, stderr, error } = spawnSync('/usr/bin/time', ['--format', '%M', ...argv], options);
  const milliseconds = performance.now() - start;
  if (error) throw new Error(`the benchmark needs GNU time as /usr/bin/time: ${error.message}`);
  if (status !== 0) throw new Error(`${argv.join(' ')} failed: ${stderr}`);
  return { milliseconds, megabytes: Number(`${stderr}`.trim().split('\n').at(-1)) / 1024 };
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time and peak memory of each command. They take turns, so that a busy moment slows them all. */
export function race(commands, kubeconfig, runs = 31) {
  const rounds = Array.from({ length: runs }, () => commands.map((argv) => runOnce(argv, kubeconfig)));
  return commands.map((_, index) => ({
    milliseconds: median(rounds.map((round) => round[index].milliseconds)),
    megabytes: median(rounds.map((round) => round[index].megabytes)),
  }));
}
