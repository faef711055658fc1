/** Runs the built command line for the benchmarks. It uses the embedded database unless another is named. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../engine/server/package-path.ts';

const CLI = packagePath('dist/server/cli.js');
const EMBEDDED = { env: { ...process.env, DATABASE_URL: '' } };

/** Runs a command in this folder, and returns its output. */
export function qipingIn(cwd: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { ...EMBEDDED, cwd });
  if (status !== 0) throw new Error(`qiping ${args.join(' ')} failed:\n${String(stdout)}${String(stderr)}`);
  return String(stdout).trim();
}

export const qiping = (...args: string[]): string => qipingIn('.', ...args);

/** Starts the server and waits for its first answer. */
export async function start(
  args: string[],
  DATABASE_URL = '',
  cwd?: string,
): Promise<{ origin: string; pid?: number; stop: () => Promise<unknown> }> {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...args], {
    cwd,
    env: { ...process.env, DATABASE_URL },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [output] = (await once(child.stdout, 'data')) as [Buffer];
  const origin = /http:\S+/.exec(String(output))?.[0] ?? '';
  await fetch(`${origin}/api/site`);
  return { origin, pid: child.pid, stop: () => (child.kill(), once(child, 'exit')) };
}
