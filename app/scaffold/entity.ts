/** `qiping new entity`: the entity, a list with forms, import and export, and sample rows. */
import { camelCase, kebabCase, map, snakeCase, startCase, upperFirst, zip } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import { SetupError } from '../../engine/server/errors.ts';
import city from '../demo/city.json';
import { fieldOf, inTurn, type Part } from './field.ts';
import { keyed, listOf, readableFields } from './list.ts';
import { expectNewPage } from './page.ts';
import { type Files, type Kind, lookUp, type Order } from './scaffold.ts';

/** No release has a table that starts so. */
const OWN_TABLES = 'local_';
const FIRST_FIELDS = ['code:code', 'name'];

/** Whose a row is: the entity's keys that say so, and the fields that they name. */
const SCOPES = new Map(
  Object.entries<Part & { keys: JsonObject }>({
    division: {
      keys: { scope: { regulator: 'divisionCode' } },
      fields: {
        divisionCode: { title: '所在地区', type: 'code', required: true, dropdown: 'division' },
        divisionId: { title: '所在地区', type: 'ref', entity: 'division', match: 'divisionCode' },
        divisionName: { title: '所在地区', from: 'divisionId.divisionName' },
      },
      samples: { divisionCode: inTurn(city.homeDistricts) },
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
      samples: { stationId: inTurn(['S0001', 'S0002']) },
    },
    all: { keys: { scope: { signedIn: 'all' } }, fields: {} },
  }),
);

function expectNewEntity({ name, schemas }: Order): void {
  if (!/^[a-z][A-Za-z0-9]{0,23}$/.test(name)) {
    const example = /^[a-z]/i.test(name) ? camelCase(name).slice(0, 24) : 'lift';
    throw new SetupError(
      `An entity has a short name in camelCase, such as ${example}; "${name}" is not one.`,
    );
  }
  const names = [undefined, ...schemas.regions].flatMap((region) => [
    ...schemas.catalog(region).entities.keys(),
  ]);
  const twin = names.find((each) => each.toLowerCase() === name.toLowerCase());
  if (twin)
    throw new SetupError(
      `The entity ${twin} exists. Give it a page with \`qiping new page Group/Page --entity ${twin}\`.`,
    );
}

/** The first field names a row. As a code, it also tells rows apart, so that a file can be imported twice. */
function fieldsOf(parts: Part[]): JsonObject {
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

function samplesOf(parts: Part[]): string {
  const columns = parts.flatMap(({ samples = {} }) => Object.entries(samples));
  return zip(...columns.map(([name, cells]) => [name, ...cells]))
    .map((cells) => `${cells.join(',')}\n`)
    .join('');
}

export const entity: Kind = {
  usage:
    'NAME [FIELD[:TYPE][=TITLE]...] [--scope division|station|all] [--title TEXT] [--page Group/Page] [--roles A,B]',
  values: ['scope', 'title', 'page', 'roles'],
  takesMore: true,
  make(order) {
    const { name, more, value, trial } = order;
    expectNewEntity(order);
    const page = value('page') ?? `${upperFirst(name)}/${upperFirst(name)}List`;
    expectNewPage(order, page);
    const title = value('title') ?? startCase(name);
    const scope = lookUp(SCOPES, value('scope') ?? 'division', 'scope');
    const parts = [...(more.length > 0 ? more : FIRST_FIELDS).map((word) => fieldOf(word, order)), scope];
    const table = OWN_TABLES + snakeCase(name);
    const filesWith = (detail: JsonObject): Files => ({
      [`entities/${name}.json`]: {
        ...{ title, table, ...scope.keys, fields: fieldsOf(parts), dropdowns: { all: {} } },
        detail: { title, tabs: { general: { title: '基本信息', columns: detail } } },
      },
      ...(Object.assign({}, ...map(parts, 'files')) as Files),
    });
    const linked = getOrThrow(trial(filesWith({})).catalog().entities, name);
    const fields = readableFields(linked);
    return {
      files: {
        ...filesWith(keyed(fields)),
        [`pages/${page}.json`]: { kind: 'list', title, ...listOf(linked, fields, true) },
        [`samples/${name}.csv`]: samplesOf(parts),
      },
      page,
      migration: kebabCase(name),
    };
  },
};
