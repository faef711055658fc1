import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { find, map } from 'lodash-es';
import { suggest } from '../../engine/schema/load/problem.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { LOCAL_MODULE } from '../../engine/server/modules.ts';
import { entitiesOf, loadValidSchemas, type SetupWithRegistry } from '../assemble.ts';
import { GAS_PLATFORM, modulesOf } from '../project.ts';
import { describeDraft, draftFile, draftMigration } from '../tables.ts';
import type { Command } from './command.ts';

/** Only this module and those that it requires, so that its migration runs in any project that includes it. */
function narrowToModule(setup: SetupWithRegistry, name: string | undefined): SetupWithRegistry {
  if (name === undefined || (name === LOCAL_MODULE && setup.schemas)) return setup;
  const modules = modulesOf(setup);
  const module = find(modules, { name });
  if (!module)
    throw new SetupError(`The project has no module "${name}". ${suggest(name, map(modules, 'name'))}`);
  const project = { ...(setup.project ?? GAS_PLATFORM), modules: [module.folder] };
  // The plugins of the other modules stay loaded, and name pages and entities that are left out here.
  const registry = { ...setup.registry, names: { ...setup.registry.names, references: [] } };
  return { ...setup, project, registry, schemas: undefined };
}

export const migration: Command = {
  usage: '[--write [NAME]] [--module MODULE]',
  summary:
    "Prints the next migration: what the entities declare and the migrations so far do not create. --write saves it in the --schemas folder, or in the --module's.",
  positionals: [0, 1],
  flags: ['write'],
  values: ['module'],
  async run({ setup, positionals: [name], flag, value }) {
    const canWrite = flag('write') && Boolean(setup.schemas ?? value('module'));
    if (!canWrite && (flag('write') || name))
      throw new SetupError('To save the draft, run: qiping migration --write [NAME] --schemas DIR');
    if (name !== undefined && !/^[\w-]{1,60}$/.test(name))
      throw new SetupError(`Name the migration with letters, digits and hyphens, not "${name}".`);
    const narrowed = narrowToModule(setup, value('module'));
    const modules = modulesOf(narrowed);
    const draft = await draftMigration(entitiesOf(loadValidSchemas(narrowed)), modules);
    console.log(describeDraft(draft));
    if (!canWrite || draft.statements.length === 0) return;
    const file = draftFile(draft, modules, name ?? 'entities');
    const path = join(narrowed.schemas ?? modules.at(-1)?.folder ?? '', file.path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, file.text, { flag: 'wx' });
    console.log(`Wrote ${path}. Read it: the next start applies it, and it cannot be edited after that.`);
  },
};
