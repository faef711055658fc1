#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { suggest } from '../engine/schema/load/problem.ts';
import { SetupError } from '../engine/server/errors.ts';
import type { Command } from './commands/command.ts';
import { formatHelp } from './commands/help.ts';
import { listCommands } from './commands/index.ts';
import { readUpstream, UPSTREAM_OPTIONS } from './commands/upstream.ts';
import { loadRegistry } from './plugins.ts';
import { workingProject } from './project-file.ts';
import { GAS_PLATFORM, modulesOf } from './project.ts';

type Options = NonNullable<ParseArgsConfig['options']>;

function optionsOf({ values = [], flags = [] }: Command): Options {
  const types = [
    ...['data', 'schemas', ...UPSTREAM_OPTIONS, ...values].map((name) => [name, { type: 'string' }]),
    ...flags.map((name) => [name, { type: 'boolean' }]),
  ];
  return { ...(Object.fromEntries(types) as Options), plugin: { type: 'string', multiple: true } };
}

function parseCommandArgs(
  name: string,
  command: Command,
  args: string[],
): { values: Record<string, unknown>; positionals: string[] } {
  const usage = `Usage: qiping ${name} ${command.usage}`.trimEnd();
  const config = { args, options: optionsOf(command), allowPositionals: true };
  for (const token of parseArgs({ ...config, strict: false, tokens: true }).tokens)
    if (token.kind === 'option' && !Object.hasOwn(config.options, token.name))
      throw new SetupError(`Unknown option '${token.rawName}'. ${usage}`);
  const parsed = parseArgs(config);
  const [min, max] = command.positionals ?? [0, 0];
  if (parsed.positionals.length < min || parsed.positionals.length > max) throw new SetupError(usage);
  return parsed;
}

/** The folder's manifest may require modules that bring commands, so this option is read before all others. */
function readSchemasOption(args: string[]): string | undefined {
  const { schemas } = parseArgs({ args, options: { schemas: { type: 'string' } }, strict: false }).values;
  return typeof schemas === 'string' ? schemas : undefined;
}

async function main([name, ...args]: string[]): Promise<number | void> {
  // A new project does not depend on the one in the working folder.
  const project = name === 'create' ? { ...GAS_PLATFORM, modules: [] } : workingProject();
  const schemas = readSchemasOption(args) ?? project.schemas;
  // `qiping new` creates the folder.
  const sources = { project, schemas: schemas && existsSync(schemas) ? schemas : undefined };
  const commands = listCommands(modulesOf(sources));
  if (!name || name === 'help' || [name, ...args].some((arg) => arg === '--help' || arg === '-h'))
    return console.log(await formatHelp(commands));
  const command = await commands.get(name)?.();
  if (!command) throw new SetupError(`Unknown command "${name}". ${suggest(name, commands.keys())}`);
  const { values, positionals } = parseCommandArgs(name, command, args);
  const value = (option: string): string | undefined => values[option] as string | undefined;
  return command.run({
    setup: {
      data: value('data') ?? '.data',
      project,
      schemas,
      upstream: readUpstream({ value }),
      databaseUrl: process.env.DATABASE_URL || undefined,
      registry: await loadRegistry((values.plugin as string[] | undefined) ?? [], sources),
    },
    positionals,
    value,
    flag: (option) => values[option] === true,
  });
}

try {
  process.exitCode = (await main(process.argv.slice(2))) ?? 0;
} catch (error) {
  // Node's own errors, such as a missing file or a port in use, carry a code and need no stack trace.
  const isExpected =
    error instanceof SetupError ||
    /^(ERR_PARSE_ARGS|E[A-Z]+$)/.test(String((error as { code?: string }).code));
  console.error(isExpected ? (error as Error).message : error);
  process.exitCode = 1;
}
