/** Puts the migrations of all modules into the one order in which they run. */
import { compact, filter, flatMap, some } from 'lodash-es';
import { SetupError } from '../errors.ts';
import { migrationId, type MigrationScript, type ModuleMigrations } from './migration-scripts.ts';
import { isReleasedMigration } from './released-database.ts';

/** The scripts that one name of an `-- after:` line stands for. A module that is left out has none. */
function resolveName(
  name: string,
  { path }: MigrationScript,
  earlier: MigrationScript[],
  modules: ModuleMigrations[],
): MigrationScript[] {
  if (isReleasedMigration(name)) return filter(earlier, 'isBaseline');
  const [module, file] = name.split('/');
  if (!file)
    throw new SetupError(
      `${path} comes after ${name}, which names no module. Write it like: -- after: core/0001-tables.sql`,
    );
  const found = earlier.filter((script) => migrationId(script) === name);
  if (found.length > 0 || !some(modules, { module })) return found;
  const isLater = modules.some(({ scripts }) => some(scripts, { module, name: file }));
  const advice = some(modules, { module, isBuiltIn: true }) ? 'Upgrade qiping.' : 'Update that module.';
  throw new SetupError(
    isLater
      ? `${path} comes after ${name}, but only a module that is loaded earlier can be named. List it under "requires".`
      : `${path} comes after ${name}, which does not exist. ${advice}`,
  );
}

/**
 * A script runs after its module's earlier ones, and after those that its `-- after:` line names. Without that line, it
 * runs after all the scripts of the modules that are loaded before its own.
 *
 * Otherwise it runs as early as it can, so that on a new database it finds the tables that it was written for, and
 * not those of a later release. To that end, the modules are visited from the last to the first, and each script pulls
 * in only what it needs.
 */
export function orderMigrations(modules: ModuleMigrations[]): MigrationScript[] {
  const all = flatMap(modules, 'scripts') as MigrationScript[];
  const ordered = new Set<MigrationScript>();
  const visit = (script: MigrationScript): void => {
    if (ordered.has(script)) return;
    const before = all.slice(0, all.indexOf(script));
    const earlier = before.filter(({ module }) => module !== script.module);
    const named = script.after.flatMap((name) => resolveName(name, script, earlier, modules));
    const needed = named.length > 0 ? earlier.filter((each) => named.includes(each)) : earlier;
    const previous = filter(before, { module: script.module }).at(-1);
    compact([...needed, previous])
      .reverse()
      .forEach(visit);
    ordered.add(script);
  };
  [...all].reverse().forEach(visit);
  return [...ordered];
}
