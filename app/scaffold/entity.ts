/** `qiping new entity`: the entity, a list with forms, import and export, and sample rows. */
import { camelCase, kebabCase, map, snakeCase, startCase, upperFirst, zip } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import { SetupError } from '../../engine/server/errors.ts';
import Papa from 'papaparse';
import { parseField, type EntityPart } from './field.ts';
import { keyByName, buildList, readableFields } from './list.ts';
import { assertNewPage } from './page.ts';
import { type Files, type Generator, type ScaffoldRequest, textsFor } from './scaffold.ts';
import { chooseScope, type Scope } from './scopes.ts';

const FIRST_FIELDS = ['code:code', 'name'];

export function assertNewEntity({ name, schemas }: ScaffoldRequest): void {
  if (!/^[a-z][A-Za-z0-9]{0,23}$/.test(name)) {
    const example = /^[a-z]/i.test(name) ? camelCase(name).slice(0, 24) : 'lift';
    throw new SetupError(
      `An entity has a short name in camelCase, such as ${example}; "${name}" is not one.`,
    );
  }
  const names = [undefined, ...schemas.regions].flatMap((region) => [
    ...schemas.catalog(region).entities.keys(),
  ]);
  const existing = names.find((each) => each.toLowerCase() === name.toLowerCase());
  if (existing)
    throw new SetupError(
      `The entity ${existing} exists. Give it a page with \`qiping new page Group/Page --entity ${existing}\`.`,
    );
}

/** The first field names a row. As a code, it also tells rows apart, so that a file can be imported twice. */
function mergeFields(parts: EntityPart[]): JsonObject {
  const entries = parts.flatMap(({ fields }) => Object.entries(fields));
  const columns = entries.map(([name]) => snakeCase(name));
  const twice = entries.find((_, index) => columns.indexOf(columns[index] ?? '') < index);
  if (twice) throw new SetupError(`The entity has a field "${twice[0]}" already, perhaps for its --scope.`);
  const [name, first] = entries[0] as [string, JsonObject];
  if (first.type !== 'code' && first.type !== 'text')
    throw new SetupError(`The first field names a row, so it is a code or text. Put one before "${name}".`);
  const label = { ...first, required: true, ...(first.type === 'code' && { unique: true }) };
  return { ...Object.fromEntries(entries), [name]: label };
}

/** There are no samples if the rows must belong to an organisation that has none. */
function buildSamples(name: string, parts: EntityPart[]): Files {
  const columns = parts.flatMap(({ samples = {} }) => Object.entries(samples));
  if (columns.some(([, cells]) => !cells.every(Boolean))) return {};
  const rows = zip(...columns.map(([field, cells]) => [field, ...cells]));
  return { [`samples/${name}.csv`]: `${Papa.unparse(rows, { newline: '\n' })}\n` };
}

/** The id of the new entity's list: that of --page, or Name/NameList. */
export function listPageId(request: ScaffoldRequest): string {
  const group = upperFirst(request.name);
  const page = request.value('page') ?? `${group}/${group}List`;
  assertNewPage(request, page);
  return page;
}

/** `scopes` are a module's own values of --scope. */
export function entityGenerator(tablePrefix = '', scopes: Record<string, Scope> = {}): Generator {
  const choices = [...Object.keys(scopes), 'ORGANISATION', 'all'].join('|');
  return {
    usage: `NAME [FIELD[:TYPE][=TITLE]...] [--scope ${choices}] [--title TEXT] [--page Group/Page] [--roles A,B]`,
    values: ['scope', 'title', 'page', 'roles'],
    takesArgs: true,
    generate(request) {
      const { name, args, value, catalog, withFiles } = request;
      assertNewEntity(request);
      const page = listPageId(request);
      const title = value('title') ?? startCase(name);
      const scope = chooseScope(request, scopes);
      const parts = [
        ...(args.length > 0 ? args : FIRST_FIELDS).map((word) => parseField(word, request)),
        scope,
      ];
      const table = tablePrefix + snakeCase(name);
      const filesWith = (columns: JsonObject): Files => ({
        [`entities/${name}.json`]: {
          ...{ title, table, ...scope.keys, fields: mergeFields(parts), dropdowns: { all: {} } },
          detail: { title, tabs: { general: { title: textsFor(catalog).general, columns } } },
        },
        ...(Object.assign({}, ...map(parts, 'files')) as Files),
      });
      const linked = getOrThrow(withFiles(filesWith({})).catalog().entities, name);
      const fields = readableFields(linked);
      return {
        files: {
          ...filesWith(keyByName(fields)),
          [`pages/${page}.json`]: { kind: 'list', title, ...buildList(linked, fields, true) },
          ...buildSamples(name, parts),
        },
        page,
        migration: kebabCase(name),
      };
    },
  };
}
