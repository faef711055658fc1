import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

function runNode(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout + stderr);
}

/** Compiles a plugin's project as its author would, checking the declarations that it imports too. */
export function compile(project) {
  runNode(resolve('node_modules/typescript/bin/tsc'), '-p', project, '--skipDefaultLibCheck');
}

/** Gives a project the package's manifest and declarations, its dependencies and React's types, but none of its code. */
export function installTypes(project) {
  for (const path of ['package.json', 'dist/types'])
    cpSync(path, join(project, 'node_modules/qiping', path), { recursive: true });
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const name of [...Object.keys(dependencies), '@types/react']) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link);
  }
}
