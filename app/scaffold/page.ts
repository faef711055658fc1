/** `qiping new page` and `qiping new report`. */
import { filter, sortBy, startCase, upperFirst } from 'lodash-es';
import { lineageOf } from '../../engine/schema/region-code.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import type { Entity, Field, Page } from '../../engine/schema/model.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { copyPage } from './copy.ts';
import { buildList } from './list.ts';
import { buildReport } from './report.ts';
import {
  commaList,
  inRegion,
  type Generator,
  lookUp,
  type ScaffoldRequest,
  type Scaffold,
  textsFor,
} from './scaffold.ts';

/** The options that shape a page which is made from an entity. */
const ENTITY_OPTIONS = ['entity', 'fields', 'by', 'sum'];

export function assertNewPage({ catalog, schemas, value }: ScaffoldRequest, id: string): void {
  if (!/^[A-Z]\w{0,59}\/[A-Za-z]\w{0,59}$/i.test(id)) {
    const [group = 'Books'] = Object.keys(catalog.menu.groups).filter(
      (name) => !catalog.menu.groups[name]?.last,
    );
    const example = `${group}/${upperFirst(id.replace(/^.*\/|\.json$|\W/g, '')) || 'Large'}`;
    throw new SetupError(`A page is named Group/Page in Latin letters, such as ${example}; "${id}" is not.`);
  }
  // A page of that name in a region below would be merged with this one.
  const below = schemas.regions.filter((code) => [undefined, ...lineageOf(code)].includes(value('region')));
  const ids = [catalog, ...below.map((code) => schemas.catalog(code))].flatMap(({ pages }) => [
    ...pages.keys(),
  ]);
  const existing = ids.find((each) => each.toLowerCase() === id.toLowerCase());
  if (existing)
    throw new SetupError(`The page ${existing} exists. Choose another name, or start from it with --from.`);
}

/** Returns the entity's list pages in menu order, with those of the new page's group first. */
function listsOf({ catalog, name }: ScaffoldRequest, entity: Entity): Page[] {
  const group = name.slice(0, name.indexOf('/') + 1);
  const lists = filter(
    [...catalog.pages.values()],
    ({ list, kind }) => list.entity === entity && kind === 'list',
  );
  return sortBy(lists, [({ id }) => !id.startsWith(group), ({ order: request }) => request, 'id']);
}

function readFields({ value }: ScaffoldRequest, option: string, entity: Entity): Field[] | undefined {
  const fields = commaList(value(option))?.map((name) =>
    lookUp(entity.fields, name, `field of ${entity.name}`),
  );
  return fields?.length ? fields : undefined;
}

function buildCopy(request: ScaffoldRequest, from: string, kind: Page['kind'], title: string): JsonObject {
  const { catalog, schemas, value, flag } = request;
  const unsupported = ENTITY_OPTIONS.find(value) ?? (flag('editable') ? 'editable' : undefined);
  if (unsupported)
    throw new SetupError(`--from copies a page as it is. Leave out --${unsupported}, and edit the file.`);
  const page = lookUp(catalog.pages, from, 'page');
  if (!page.hasSource) throw new SetupError(`${from} has no "source", so there is nothing to copy.`);
  if (kind === 'report' && !page.report)
    throw new SetupError(`${from} is no report. To count its rows, say --entity ${page.list.entity.name}.`);
  return { ...copyPage(page, catalog, schemas.layersOf(value('region'))), title };
}

function generatePage(
  request: ScaffoldRequest,
  kind: Page['kind'],
  bodyOf: (entity: Entity, lists: Page[]) => JsonObject,
): Scaffold {
  const { name: id, catalog, value } = request;
  assertNewPage(request, id);
  const [from, name] = [value('from'), value('entity')];
  const title = value('title') ?? startCase(id.split('/')[1]);
  const scaffold = (json: JsonObject): Scaffold => ({
    files: { [inRegion(value('region'), `pages/${id}.json`)]: json },
    page: id,
  });
  if (from) return scaffold(buildCopy(request, from, kind, title));
  if (!name) throw new SetupError('Say what it starts from, with --entity NAME or --from Group/Page.');
  const entity = lookUp(catalog.entities, name, 'entity');
  const lists = listsOf(request, entity);
  const [nearest] = lists;
  return scaffold({
    kind,
    title,
    ...(nearest && { section: nearest.section }),
    // If all the entity's lists are guarded, a role's `*` must not expose its rows through the new page.
    ...(nearest && lists.every(({ isGuarded }) => isGuarded) && { guarded: true }),
    ...bodyOf(entity, lists),
  });
}

const SHARED_OPTIONS = ['entity', 'from', 'title', 'region', 'roles'];

export const page: Generator = {
  usage:
    'Group/Page (--entity NAME [--fields A,B] [--editable] | --from Group/Page) [--title TEXT] [--region CODE] [--roles A,B]',
  values: [...SHARED_OPTIONS, 'fields'],
  flags: ['editable'],
  generate: (request) =>
    generatePage(request, 'list', (entity) =>
      buildList(entity, readFields(request, 'fields', entity), request.flag('editable')),
    ),
};

export const report: Generator = {
  usage:
    'Group/Page (--entity NAME [--by A,B] [--sum A,B] | --from Group/Page) [--title TEXT] [--region CODE] [--roles A,B]',
  values: [...SHARED_OPTIONS, 'by', 'sum'],
  generate: (request) =>
    generatePage(request, 'report', (entity, [drill]) =>
      buildReport(entity, {
        by: readFields(request, 'by', entity),
        sums: readFields(request, 'sum', entity),
        drill,
        countTitle: textsFor(request.catalog).count,
      }),
    ),
};
