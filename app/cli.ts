#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { suggest } from '../engine/schema/load/problem.ts';
import { SetupError } from '../engine/server/errors.ts';
import { backup, restore } from './commands/backup.ts';
import { check } from './commands/check.ts';
import type { Command } from './commands/command.ts';
import { demo } from './commands/demo.ts';
import { openapi, types } from './commands/describe.ts';
import { distribute } from './commands/distribute.ts';
import { explain } from './commands/explain.ts';
import { importCommand } from './commands/import.ts';
import { init } from './commands/init.ts';
import { job } from './commands/job.ts';
import { migration } from './commands/migration.ts';
import { newCommand } from './commands/new.ts';
import { reset } from './commands/reset.ts';
import { serve } from './commands/serve.ts';
import { simulate } from './commands/simulate.ts';
import { smoke } from './commands/smoke.ts';
import { token } from './commands/token.ts';
import { UPSTREAM_OPTIONS, readUpstream } from './commands/upstream.ts';
import { readProject } from './project.ts';
import { loadRegistry } from './plugins.ts';

const commands = new Map<string, Command>(
  Object.entries({
    serve,
    init,
    demo,
    new: newCommand,
    check,
    explain,
    openapi,
    types,
    smoke,
    import: importCommand,
    token,
    job,
    simulate,
    reset,
    migration,
    backup,
    restore,
    distribute,
  }),
);

const HELP = `Usage: qiping COMMAND [--data DIR] [--schemas DIR] [--plugin FILE]...

${[...commands].map(([name, { usage, summary }]) => `  ${name} ${usage}\n      ${summary}`).join('\n')}

  --data DIR            the embedded database and the uploaded files (default: .data)
  --schemas DIR         a folder laid out like schemas/, merged over the built-in one
  --plugin FILE         a plugin's module, which adds hooks, routes, jobs and screens; may be repeated
  --upstream URL        an existing back end, which answers the pages that have no source
                        within --upstream-timeout SECONDS (default: 30)
  DATABASE_URL          use this PostgreSQL database instead of the embedded one
  DATABASE_REPLICA_URL  its streaming replica, from which serve reads reports
  QIPING_SECRET_KEY     encrypt stored secrets under this key (default: secret.key in the data folder)
  QIPING_S3_URL         keep the files in this bucket, with QIPING_S3_ACCESS_KEY and QIPING_S3_SECRET_KEY`;

async function main([name, ...args]: string[]): Promise<number | void> {
  if (!name || [name, ...args].some((arg) => ['help', '--help', '-h'].includes(arg)))
    return console.log(HELP);
  const command = commands.get(name);
  if (!command) throw new SetupError(`Unknown command "${name}". ${suggest(name, commands.keys())}`);
  const options = Object.fromEntries([
    ...['data', 'schemas', ...UPSTREAM_OPTIONS, ...(command.values ?? [])].map(
      (option) => [option, { type: 'string' }] as const,
    ),
    ...(command.flags ?? []).map((option) => [option, { type: 'boolean' }] as const),
  ]) as Record<string, { type: 'string' | 'boolean' }>;
  const { values, positionals } = parseArgs({
    args,
    options: { ...options, plugin: { type: 'string', multiple: true } },
    allowPositionals: true,
  });
  const [least, most] = command.positionals ?? [0, 0];
  if (positionals.length < least || positionals.length > most)
    throw new SetupError(`Usage: qiping ${name} ${command.usage}`);
  const given: Record<string, unknown> = values;
  const value = (option: string): string | undefined => given[option] as string | undefined;
  const project = readProject();
  const schemas = value('schemas') ?? project.schemas;
  return command.run({
    setup: {
      data: value('data') ?? '.data',
      project,
      schemas,
      upstream: readUpstream({ value }),
      databaseUrl: process.env.DATABASE_URL || undefined,
      registry: await loadRegistry(values.plugin ?? [], {
        project,
        schemas: schemas && existsSync(schemas) ? schemas : undefined,
      }),
    },
    positionals,
    value,
    flag: (option) => given[option] === true,
  });
}

try {
  process.exitCode = (await main(process.argv.slice(2))) ?? 0;
} catch (error) {
  // Node's own errors, such as an unknown flag, a missing file or a port in use, carry a code and say enough.
  const isExpected =
    error instanceof SetupError ||
    /^(ERR_PARSE_ARGS|E[A-Z]+$)/.test(String((error as { code?: string }).code));
  console.error(isExpected ? (error as Error).message : error);
  process.exitCode = 1;
}
