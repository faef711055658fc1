/** Installs and builds whatever is missing or older than its source. It runs on a fresh clone, so it needs only Node. */
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

// npm also runs `prepare` when a project links to an installed copy of the package, which is built and has no source.
if (!existsSync('scripts/build.js')) process.exit();

/** @param {string} path @returns {number} When the file, or anything in the folder, last changed; 0 if it is absent. */
function changedAt(path) {
  if (!existsSync(path)) return 0;
  const inside = statSync(path).isDirectory()
    ? readdirSync(path).map((name) => changedAt(join(path, name)))
    : [];
  return Math.max(statSync(path).mtimeMs, ...inside);
}

/** @param {string} product @param {string[]} sources @param {string} command */
function make(product, sources, command) {
  if (changedAt(product) >= Math.max(...sources.map(changedAt))) return;
  console.log(`> ${command}`);
  execSync(command, { stdio: 'inherit' });
}

const INSTALLED = 'node_modules/.package-lock.json';

// `prepare` may be a step of an installation, which must not be replaced while it runs.
if (process.env.npm_lifecycle_event !== 'prepare' || !existsSync(INSTALLED))
  // `npm pack --dry-run` would pass its option on.
  make(INSTALLED, ['package-lock.json'], 'npm ci --include=dev --ignore-scripts --dry-run=false');
// The types are the last thing that a whole build writes.
make('dist/types', [INSTALLED, 'engine', 'plugins', 'app', 'schemas/meta', 'scripts'], 'npm run build');
