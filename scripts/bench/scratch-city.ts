/** A tiny demo city with further schemas. It has a database of its own, so that its tables do not outlive the part. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { withRuntime } from '../../app/commands/command.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { type BenchServer, withBenchServer } from './bench-server.ts';

async function withScratchDatabase<T>(beside: string, work: (url: string) => Promise<T>): Promise<T> {
  const name = `${new URL(beside).pathname.slice(1)}_scratch_${process.pid}`;
  const server = new pg.Client(beside);
  await server.connect();
  try {
    await server.query(`create database ${pg.escapeIdentifier(name)} template template0`);
    return await work(Object.assign(new URL(beside), { pathname: name }).href);
  } finally {
    await server.query(`drop database if exists ${pg.escapeIdentifier(name)} with (force)`);
    await server.end();
  }
}

/** `files` are those of a --schemas folder, by their place in it. */
export async function withScratchCity<T>(
  { databaseUrl }: Pick<BenchServer, 'databaseUrl'>,
  files: Record<string, string | object>,
  work: (bench: BenchServer) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  const [data, schemas] = [join(folder, 'data'), join(folder, 'schemas')];
  for (const [place, content] of Object.entries(files)) {
    mkdirSync(dirname(join(schemas, place)), { recursive: true });
    writeFileSync(join(schemas, place), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const run = async (url?: string): Promise<T> => {
    const setup = { data, schemas, databaseUrl: url };
    await withRuntime(setup, (runtime) => fillDemo(runtime, { cylinders: 12, fillings: 0, years: 1 }));
    return withBenchServer(setup, work);
  };
  return (databaseUrl ? withScratchDatabase(databaseUrl, run) : run()).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}
