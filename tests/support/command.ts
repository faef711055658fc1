import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

const CLI = resolve('dist/server/cli.js');
/** A command ends before optimised code could repay its compiling, which is nearly half of its work. */
const UNOPTIMISED = ['--liftoff-only', '--wasm-lazy-compilation', '--no-opt'];
const envOf = ({ databaseUrl }) => ({ ...process.env, DATABASE_URL: databaseUrl ?? '' });

/** Runs the built command line on a data folder or a database. */
export function qiping(copy, ...args) {
  const data = copy.data ? ['--data', copy.data] : [];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...UNOPTIMISED, CLI, ...args, ...data], {
    cwd: copy.cwd,
    env: envOf(copy),
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

/** The output of a command that must succeed. */
export function runOrThrow(copy, ...args) {
  const { status, stdout, stderr } = qiping(copy, ...args);
  if (status !== 0) throw new Error(`qiping ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Starts `serve` and waits for its address. */
export async function serving(copy, args = [], cli = CLI) {
  const child = spawn(
    process.execPath,
    [...UNOPTIMISED, cli, 'serve', '--port', '0', '--data', copy.data, ...args],
    {
      cwd: copy.cwd,
      env: envOf(copy),
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const exited = once(child, 'exit');
  const server = {
    output: '',
    exited,
    stop: (signal = 'SIGTERM') => (child.kill(signal), exited),
  };
  await new Promise((ready, fail) => {
    child.stdout.on(
      'data',
      (text) => (server.origin = /http:\S+/.exec((server.output += text))?.[0]) && ready(),
    );
    exited.then(([code]) => fail(new Error(`serve ended with ${code}`)));
  });
  return server;
}
