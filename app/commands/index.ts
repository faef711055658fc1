/** The commands by module. Each is imported only when it runs, which keeps the start short. */
import { without } from 'lodash-es';
import type { Module } from '../../engine/server/modules.ts';
import { hasRegions } from '../project.ts';
import type { Command, CommandLoader } from './command.ts';

/** A module's command replaces an earlier module's command of the same name, usually to add options. */
const COMMANDS: Record<string, Record<string, CommandLoader>> = {
  core: {
    create: async () => (await import('./create.ts')).create,
    serve: async () => (await import('./serve.ts')).serve,
    init: async () => (await import('./init.ts')).init,
    demo: async () => (await import('./demo.ts')).demo,
    new: async () => (await import('./new.ts')).newCommand,
    check: async () => (await import('./check.ts')).check,
    explain: async () => (await import('./explain.ts')).explain,
    openapi: async () => (await import('./describe.ts')).openapi,
    types: async () => (await import('./describe.ts')).types,
    smoke: async () => (await import('./smoke.ts')).smoke,
    import: async () => (await import('./import.ts')).importCommand,
    token: async () => (await import('./token.ts')).token,
    job: async () => (await import('./job.ts')).job,
    reset: async () => (await import('./reset.ts')).reset,
    migration: async () => (await import('./migration.ts')).migration,
    backup: async () => (await import('./backup.ts')).backup,
    restore: async () => (await import('./backup.ts')).restore,
  },
  china: {
    init: async () => (await import('./china/init.ts')).init,
    new: async () => (await import('./china/new.ts')).newCommand,
  },
  archive: {
    demo: async () => (await import('./archive/demo.ts')).demo,
    new: async () => (await import('./archive/new.ts')).newCommand,
    import: async () => (await import('./archive/import.ts')).importCommand,
  },
  filling: {
    serve: async () => (await import('./filling/serve.ts')).serve,
    token: async () => (await import('./filling/token.ts')).token,
    simulate: async () => (await import('./filling/simulate.ts')).simulate,
    distribute: async () => (await import('./filling/distribute.ts')).distribute,
  },
};

function withoutRegionOption(command: Command): Command {
  return {
    ...command,
    usage: command.usage.replace(/ ?\[--region CODE\]/g, '').trim(),
    values: without(command.values, 'region'),
  };
}

/** The commands of a project with these modules, by name. */
export function listCommands(modules: Module[]): Map<string, CommandLoader> {
  const loaders = new Map(modules.flatMap(({ name }) => Object.entries(COMMANDS[name] ?? {})));
  if (!hasRegions(modules))
    for (const [name, load] of loaders) loaders.set(name, async () => withoutRegionOption(await load()));
  return loaders;
}
