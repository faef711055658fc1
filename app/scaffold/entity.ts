/** `qiping new entity`: the entity, a list with forms, import and export, and sample rows. */
import { camelCase, kebabCase, map, snakeCase, startCase, upperFirst, zip } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import { SetupError } from '../../engine/server/errors.ts';
import city from '../demo/city.json';
import { parseField, cycleValues, type EntityPart } from './field.ts';
import { keyByName, buildList, readableFields } from './list.ts';
import { assertNewPage } from './page.ts';
import { type Files, type Generator, lookUp, type ScaffoldRequest } from './scaffold.ts';

/** No release has a table that starts so. */
const OWN_TABLES = 'local_';
const FIRST_FIELDS = ['code:code', 'name'];

/** Whose a row is: the entity's keys that say so, and the fields that they name. */
const SCOPES = new Map(
  Object.entries<EntityPart & { keys: JsonObject }>({
    division: {
      keys: { scope: { regulator: 'divisionCode' } },
      fields: {
        divisionCode: { title: '所在地区', type: 'code', required: true, dropdown: 'division' },
        divisionId: { title: '所在地区', type: 'ref', entity: 'division', match: 'divisionCode' },
        divisionName: { title: '所在地区', from: 'divisionId.divisionName' },
      },
      samples: { divisionCode: cycleValues(city.homeDistricts) },
    },
    station: {
      keys: {
        scope: { regulator: 'stationId.divisionCode', station: 'stationId' },
        import: { given: ['stationId'] },
      },
      fields: {
        stationId: {
          title: '充装单位',
          type: 'ref',
          entity: 'station',
          required: true,
          index: true,
          own: { station: 'locked' },
        },
        stationName: { title: '充装单位', from: 'stationId.name' },
      },
      samples: { stationId: cycleValues(['S0001', 'S0002']) },
    },
    all: { keys: { scope: { signedIn: 'all' } }, fields: {} },
  }),
);

function assertNewEntity({ name, schemas }: ScaffoldRequest): void {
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

function buildSampleCsv(parts: EntityPart[]): string {
  const columns = parts.flatMap(({ samples = {} }) => Object.entries(samples));
  return zip(...columns.map(([name, cells]) => [name, ...cells]))
    .map((cells) => `${cells.join(',')}\n`)
    .join('');
}

export const entity: Generator = {
  usage:
    'NAME [FIELD[:TYPE][=TITLE]...] [--scope division|station|all] [--title TEXT] [--page Group/Page] [--roles A,B]',
  values: ['scope', 'title', 'page', 'roles'],
  takesArgs: true,
  generate(request) {
    const { name, args: more, value, withFiles: trial } = request;
    assertNewEntity(request);
    const page = value('page') ?? `${upperFirst(name)}/${upperFirst(name)}List`;
    assertNewPage(request, page);
    const title = value('title') ?? startCase(name);
    const scope = lookUp(SCOPES, value('scope') ?? 'division', 'scope');
    const parts = [
      ...(more.length > 0 ? more : FIRST_FIELDS).map((word) => parseField(word, request)),
      scope,
    ];
    const table = OWN_TABLES + snakeCase(name);
    const filesWith = (detail: JsonObject): Files => ({
      [`entities/${name}.json`]: {
        ...{ title, table, ...scope.keys, fields: mergeFields(parts), dropdowns: { all: {} } },
        detail: { title, tabs: { general: { title: '基本信息', columns: detail } } },
      },
      ...(Object.assign({}, ...map(parts, 'files')) as Files),
    });
    const linked = getOrThrow(trial(filesWith({})).catalog().entities, name);
    const fields = readableFields(linked);
    return {
      files: {
        ...filesWith(keyByName(fields)),
        [`pages/${page}.json`]: { kind: 'list', title, ...buildList(linked, fields, true) },
        [`samples/${name}.csv`]: buildSampleCsv(parts),
      },
      page,
      migration: kebabCase(name),
    };
  },
};
