import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { KubeError } from '../error.js';

/** With nobody at the keyboard, a login that takes longer than this is waiting for something that will not come. */
const UNATTENDED_LIMIT = 120_000;

interface Run {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  interactive: boolean;
  installHint?: string;
}

/** Runs a program that logs in, and gives its output. Its prompts and complaints go straight to the user. */
export async function runLogin({ command, args, env, interactive, installHint }: Run): Promise<string> {
  const failed = (what: string): KubeError =>
    new KubeError('unauthorized', `cannot get credentials: ${command} ${what}`);
  const child = spawn(command, args, { env, stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'] });
  const stop = (): void => {
    child.kill();
    child.stdout.destroy();
  };
  const limit = interactive ? undefined : setTimeout(stop, UNATTENDED_LIMIT);
  process.once('exit', stop);
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  const [code, signal] = await once(child, 'close')
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw failed(`could not be run (${error.code})`);
      throw failed(`was not found\n${installHint?.trim() ?? 'Install it, or correct the user in the kubeconfig.'}`);
    })
    .finally(() => {
      clearTimeout(limit);
      process.off('exit', stop);
    });
  if (child.killed) throw failed(`did not finish within ${UNATTENDED_LIMIT / 1000}s\nLog in from a terminal first.`);
  if (code !== 0) throw failed(`failed with ${signal ?? `exit code ${code}`}\nLog in again, then retry.`);
  return Buffer.concat(chunks).toString();
}
