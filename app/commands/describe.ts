/** The commands that describe the API to other programs. Neither needs a database. */
import { writeFile } from 'node:fs/promises';
import { type Caller, MANAGER, PUBLIC, publicCaller } from '../../engine/schema/caller.ts';
import { suggest } from '../../engine/schema/load/problem.ts';
import { FALLBACK_LANGUAGE } from '../../engine/schema/languages.ts';
import { translatorFor } from '../../engine/schema/translations.ts';
import type { Catalog } from '../../engine/schema/model.ts';
import type { ViewContext } from '../../engine/schema/view/value-view.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { pageRoutes } from '../../engine/server/http/page-routes.ts';
import { buildOpenApi } from '../../engine/server/openapi/document.ts';
import { printEntityTypes } from '../../engine/server/openapi/entity-types.ts';
import { printPageTypes } from '../../engine/server/openapi/page-types.ts';
import { loadValidSchemas } from '../assemble.ts';
import { type Command, type Invocation, readRegion } from './command.ts';
import { pluginRoutes } from '../../engine/server/http/plugin-routes.ts';

function createCaller({ roles }: Catalog, role: string): Caller {
  if (role === PUBLIC) return publicCaller;
  const kind = role === MANAGER ? MANAGER : roles.get(role)?.kind;
  if (!kind) throw new SetupError(`Unknown role "${role}". ${suggest(role, [...roles.keys(), PUBLIC])}`);
  return { kind, role, login: role, name: role };
}

function createViewContext(invocation: Invocation): ViewContext {
  const { setup, value } = invocation;
  const schemas = loadValidSchemas(setup);
  const catalog = schemas.catalog(readRegion(invocation, schemas));
  const language = value('language');
  if (language !== undefined && !catalog.languages.includes(language))
    throw new SetupError(`--language is ${catalog.languages.toSorted().join(' or ')}, not "${language}".`);
  return {
    catalog,
    caller: createCaller(catalog, value('role') ?? MANAGER),
    t: translatorFor(catalog, language ?? FALLBACK_LANGUAGE),
  };
}

export const openapi: Command = {
  usage: '[--region CODE] [--role NAME] [--language TAG]',
  summary: 'Prints the API as OpenAPI 3.1: all calls, or those that one role may make. It needs no database.',
  values: ['region', 'role', 'language'],
  run(invocation) {
    const routes = pluginRoutes(invocation.setup.registry);
    console.log(
      JSON.stringify(buildOpenApi(createViewContext(invocation), [...pageRoutes, ...routes]), null, 2),
    );
    return 0;
  },
};

export const types: Command = {
  usage: 'FILE.d.ts [--region CODE] [--language TAG]',
  summary:
    "Writes the TypeScript types of every entity's rows, and every page's rows and filters. It needs no database.",
  positionals: [1, 1],
  values: ['region', 'language'],
  async run(invocation) {
    const [file = ''] = invocation.positionals;
    if (!file.endsWith('.d.ts'))
      throw new SetupError(`The file is overwritten, so its name must end in .d.ts; "${file}" does not.`);
    const context = createViewContext(invocation);
    await writeFile(file, `${printPageTypes(context)}\n${printEntityTypes(context.catalog, context.t)}`);
    console.log(`Wrote the types of ${context.catalog.pages.size} pages to ${file}`);
  },
};
