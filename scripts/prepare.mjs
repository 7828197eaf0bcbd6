// Builds the program, and first installs the build tools if they are missing: a fresh clone has none, and
// `npm install -g GIT_URL` runs this script without them.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** npm links the global folder to its temporary clone, and would unpack the package into that doomed clone. */
function replaceLinkToTemporaryClone() {
  const { npm_config_global: global, npm_config_global_prefix: prefix, npm_config_cache: cache } = process.env;
  if (global !== 'true' || !prefix || !cache || !realpathSync(root).startsWith(realpathSync(cache))) return;
  const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (!existsSync(join(root, 'node_modules/esbuild'))) {
  execSync('npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund', {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
replaceLinkToTemporaryClone();
await import('./build.mjs');
