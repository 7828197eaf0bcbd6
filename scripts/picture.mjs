// `node scripts/picture.mjs`: runs the built program in a terminal, and saves its screen as docs/watch.svg. Needs tmux.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { svgOf } from './svg.mjs';
import { Terminal } from './terminal.mjs';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const size = { columns: 90, rows: 24 };
// `ui` draws the same view as `get --watch`, and can do so without a cluster.
const words = ['ui', '-f', 'release.yaml', '-n', 'prod', '--at', '2026-12-25T14:08:29Z'];

const command = [process.execPath, inProject('bin/kubectl-rollouts'), ...words];
const terminal = await Terminal.open(command, { ...size, cwd: inProject('scripts') });
try {
  await terminal.shows('1 Rollout');
  await terminal.press('Enter');
  await terminal.shows('Traffic');
  writeFileSync(inProject('docs/watch.svg'), svgOf(await terminal.screen('-e'), size.columns));
} finally {
  await terminal.close();
}
