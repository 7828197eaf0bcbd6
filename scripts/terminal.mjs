// A real terminal for the tests, the benchmark and the README's picture: a tmux server with a socket of its own.
import { execFile, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const PATIENCE = 90_000;

export class Terminal {
  #folder = mkdtempSync(join(tmpdir(), 'terminal-'));
  #flags = ['-u', '-f', '/dev/null', '-S', join(this.#folder, 'socket')];
  #env;

  /** Runs a command, given as words, in an environment that holds only `env`. */
  static async open(command, { columns = 80, rows = 24, env = {}, cwd = process.cwd() } = {}) {
    const terminal = new Terminal();
    terminal.#env = { PATH: process.env.PATH, HOME: terminal.#folder, LANG: 'C.UTF-8', ...env };
    const size = ['-x', `${columns}`, '-y', `${rows}`];
    const options = ['status off', 'remain-on-exit on', 'escape-time 0'].flatMap((it) => [
      'set',
      '-g',
      ...it.split(' '),
      ';',
    ]);
    await terminal.tmux('start-server', ';', ...options, 'new-session', '-d', '-c', cwd, ...size, ...command);
    return terminal;
  }

  async tmux(...words) {
    return (await promisify(execFile)('tmux', [...this.#flags, ...words], { env: this.#env })).stdout;
  }

  /** A client in control mode: it reports output as it comes, and takes commands without a process for each. */
  control() {
    return spawn('tmux', [...this.#flags, '-C', 'attach'], { env: this.#env, stdio: ['pipe', 'pipe', 'ignore'] });
  }

  /** Keys by their tmux names: `Enter`, `C-c`, `p`. */
  press(...keys) {
    return this.tmux('send-keys', ...keys);
  }

  resize(columns, rows) {
    return this.tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`);
  }

  /** What is on the screen. With `-e` it has its colours, and with `-S -` the scrollback comes first. */
  screen(...flags) {
    return this.tmux('capture-pane', '-p', ...flags);
  }

  /** The value of a tmux format, such as `alternate_on`. */
  async state(name) {
    return (await this.tmux('display-message', '-p', `#{${name}}`)).trim();
  }

  /** Waits until the screen has the text, matches the pattern or passes the test, and gives the screen. */
  async shows(wanted) {
    const holds = (text) =>
      typeof wanted === 'string' ? text.includes(wanted) : (wanted.test?.(text) ?? wanted(text));
    for (const end = Date.now() + PATIENCE; ; await sleep(50)) {
      const text = await this.screen();
      if (holds(text)) return text;
      if (Date.now() > end) throw new Error(`gave up waiting for ${wanted} on this screen:\n${text}`);
    }
  }

  /** Ends the tmux server, and with it whatever runs in it. */
  async close() {
    await this.tmux('kill-server');
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
