import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { Terminal } from '../../../scripts/terminal.mjs';
import { shellCommand } from '../../../src/render/shell.js';
import { scratchFile } from '../../support/cli.js';
import { requirePrograms, TEST_PATH } from '../support/control-plane.js';

export const SIZES = [
  { columns: 80, rows: 24 },
  { columns: 200, rows: 50 },
];

const HISTORY = 'an-earlier-line';

/** Types `kubectl rollouts ARGS` into a shell in a real terminal that already has some scrollback. */
export async function inShell({ kubeconfig }, args, { env = {}, ...size } = {}) {
  requirePrograms('tmux');
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const pidFile = scratchFile('pid', '');
  const command = ['sh', '-c', 'echo $$ >"$0"; exec env "$@"', pidFile, ...settings, 'kubectl', 'rollouts', ...args];
  const script = `echo ${HISTORY}; yes filler | head -n 60; before=$(stty -g)
    ${shellCommand(command)}; code=$?
    [ "$(stty -g)" = "$before" ] && modes=restored; echo "exit $code, modes $modes."; exec sleep 600`;
  const terminal = await Terminal.open(['sh', '-c', script], {
    ...size,
    env: { PATH: TEST_PATH, KUBECONFIG: kubeconfig },
  });
  onTestFinished(() => terminal.close());
  return Object.assign(terminal, {
    signal: (name) => process.kill(Number(readFileSync(pidFile, 'utf8')), name),
    /** Waits for the end, checks that the terminal is as it was, and gives all that the program left behind. */
    async exits(code) {
      expect(await terminal.shows(/exit \d+, modes/)).toContain(`exit ${code}, modes restored.`);
      expect(await Promise.all(['alternate_on', 'cursor_flag', 'wrap_flag'].map((it) => terminal.state(it)))).toEqual([
        '0',
        '1',
        '1',
      ]);
      const all = await terminal.screen('-J', '-S', '-');
      expect(all).toContain(HISTORY);
      return all.slice(all.lastIndexOf('filler\n') + 'filler\n'.length, all.lastIndexOf('exit '));
    },
  });
}

/** Cuts the watches and refuses all else, until the function that it gives is called. */
export function disconnect({ proxy }) {
  proxy.intercept = (call) => call.cut();
  for (const call of proxy.watches()) call.cut();
  return () => {
    proxy.intercept = (call) => call.forward();
  };
}
