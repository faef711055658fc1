/** Linking the platform's schemas takes two seconds, so the test files of a worker share the result. */
import { filter, isEqual, once } from 'lodash-es';
import { loadValidSchemas, openRuntime, openRuntimeWith } from '../../app/assemble.ts';
import { applyLocale } from '../../app/locale.ts';
import { GAS_PLATFORM, modulesOf } from '../../app/project.ts';
import { createRegistry } from '../../engine/server/plugin-registry.ts';
import { readSchemaFiles } from '../../engine/server/read-schemas.ts';
import { BUILT_IN_PLUGINS } from './registry.ts';

const registry = once(() => createRegistry(BUILT_IN_PLUGINS));
const platformSchemas = once(() => loadValidSchemas({ registry: registry() }));

/** As after a save under `--watch`, only what the folder changes is linked again. */
function linkWithFolder(modules) {
  const files = readSchemaFiles(modules);
  return isEqual(files, platformSchemas().files) ? platformSchemas() : platformSchemas().withFiles(files);
}

/** Does what `openRuntime` does. */
export function openTestRuntime(setup) {
  if (setup.project || setup.upstream || !isEqual(setup.registry.names, registry().names))
    return openRuntime(setup);
  const modules = modulesOf(setup);
  applyLocale(GAS_PLATFORM.timeZone, modules);
  const schemas = linkWithFolder(modules);
  const hasErrors = filter(schemas.check(), { severity: 'error' }).length > 0;
  return hasErrors ? openRuntime(setup) : openRuntimeWith(schemas, setup);
}
