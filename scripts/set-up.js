/** Installs and builds whatever is missing or older than its source. It runs on a fresh clone, so it needs only Node. */
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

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

make(INSTALLED, ['package-lock.json'], 'npm ci --include=dev --ignore-scripts');
make(
  'dist/web/index.html',
  [INSTALLED, 'engine', 'plugins', 'app', 'schemas/meta', 'scripts'],
  'npm run build',
);
