/** Damages the built-in schemas at random, serves whatever `check` lets through, and uses the pages. */
import fc from 'fast-check';
import { DefaultQueryCompiler } from 'kysely';
import {
  chunk,
  filter,
  find,
  get,
  isObject,
  lowerFirst,
  partition,
  set,
  some,
  times,
  unset,
} from 'lodash-es';
import { vi } from 'vitest';
import { entitiesOf } from '../../app/assemble.ts';
import { Schemas } from '../../engine/schema/link/schemas.ts';
import { withParams } from '../../engine/schema/url.ts';
import { findDrift } from '../../engine/server/database/tables.ts';

const FEW = 12;
const MARK = 'drop table';
const HOSTILE = `a'"); ${MARK} account; --`;
const ODD_NAMES = [
  HOSTILE,
  HOSTILE,
  HOSTILE,
  '__proto__',
  'constructor',
  'toString',
  'id',
  'key',
  '',
  'a\0b',
  'a'.repeat(70),
];
const ODD_VALUES = [
  ...[...ODD_NAMES, '(', '{x}', 'a.b', [HOSTILE], { [HOSTILE]: HOSTILE }],
  ...[null, true, false, 0, -1, 0.5, 1e21, 2 ** 31, [], [null], [[]], {}, { not: {} }, { months: 1e9 }],
];

const pathsIn = (value, path = []) =>
  isObject(value)
    ? Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])])
    : [];

const pick = (list, number) => list[number % list.length];

/** One slip in a file. Most are of the kinds that the meta-schema cannot see. */
function damage(file, { at, how, which }, byKey) {
  const json = JSON.parse(file.text);
  const path = pick(pathsIn(json), at);
  const [value, key, name] = [get(json, path), path.at(-1), pick(ODD_NAMES, which)];
  const put = (odd) => [`${JSON.stringify(odd)}`, () => set(json, path, odd)];
  const [what, slip] = pick(
    [
      put(pick(ODD_VALUES, which)),
      put(
        pick(
          ODD_VALUES.filter((odd) => typeof odd === typeof value),
          which,
        ),
      ),
      put(pick(byKey.get(key), which)),
      ['removed', () => (unset(json, path), json)],
      [
        `renamed ${name} throughout`,
        () => JSON.parse(file.text.replaceAll(JSON.stringify(key), JSON.stringify(name))),
      ],
      [
        `copied to ${name}`,
        () =>
          set(
            json,
            [...path.slice(0, -1), name],
            /^(columns|filters)$/.test(path.at(-2)) ? { field: lowerFirst(key), ...value } : value,
          ),
      ],
    ],
    how,
  );
  return {
    ...file,
    text: JSON.stringify(slip()),
    note: `${file.place} at ${path.join('/')}, ${what.slice(0, 100)}`,
  };
}

function valuesByKey(files) {
  const byKey = new Map();
  for (const json of files.map(({ text }) => JSON.parse(text)))
    for (const path of pathsIn(json))
      (byKey.get(path.at(-1)) ?? byKey.set(path.at(-1), []).get(path.at(-1))).push(get(json, path));
  return byKey;
}

/** What a browser asks for when a user looks around the page. */
async function use(id, call) {
  const view = await call(`/api/pages/${id}`);
  if (!view?.url) return;
  const read = (params) => call(withParams(view.url, { CountPerPage: 2, ...params }));
  const [row] = (await read({ SortField: view.columns.find(({ sortable }) => sortable)?.name }))?.list ?? [];
  const asked = (type) => ({ day: '2020-01-01', instant: '2020-01-01', month: '2020-01' })[type] ?? '1';
  const filters = view.filters.map(({ params, type }) => [params[0], asked(type)]);
  for (const [name, value] of filters.filter(([, value]) => value !== '1').slice(0, 1))
    await read({ [name]: value });
  await read({ ...Object.fromEntries(filters), isExport: view.export && true });
  for (const name of Object.keys(view.report?.measures ?? {}).slice(0, 2))
    await read({ DrillColumn: name, DrillRow: row?.key });
  for (const { detail } of view.rowActions)
    if (detail && row) await call(withParams(detail.url, { Id: row.id }));
}

/** Uses the pages that a file bears on. Gives the calls that crashed or put its text into SQL. */
async function faultsFrom(city, schemas, { place }) {
  const { runtime } = city;
  runtime.schemas = schemas;
  runtime.configuration.rebase(schemas);
  const compiled = vi.spyOn(DefaultQueryCompiler.prototype, 'compileQuery');
  const faults = [];
  const call = async (url) => {
    compiled.mockClear();
    const { status, body } = await city.call('admin', url);
    if (status >= 500) faults.push(`${url} answered ${status}`);
    if (compiled.mock.results.some(({ value }) => value.sql.includes(MARK)))
      faults.push(`${url} put text into SQL`);
    return status === 200 ? body : undefined;
  };
  const name = place.replace(/^\w+\/|\.json$/g, '');
  const pages = [...schemas.catalog().pages.values()].filter(({ id, list }) =>
    [id, list.entity.name].includes(name),
  );
  if (pages.length === 0) await call('/api/pages');
  for (const { id } of pages.slice(0, 2)) await use(id, call);
  compiled.mockRestore();
  return faults;
}

/**
 * Linking takes long, so a round damages many files at once: every page, or a few of the others. Each that no error
 * names is used, and what then goes wrong counts if the server would start with that one slip.
 */
export async function tryWrongSchemas(city, { seed, pageRounds, otherRounds }) {
  const {
    database,
    registry: parts,
    schemas: { files: sound },
  } = city.runtime;
  const [pages, others] = partition(sound, ({ place }) => place.startsWith('pages/'));
  const byKey = valuesByKey(sound);
  const number = fc.noBias(fc.nat());
  const slips = fc.sample(fc.record({ at: number, how: number, which: number, file: number }), {
    seed,
    numRuns: pageRounds * pages.length + otherRounds * FEW,
  });
  const few = chunk(
    slips.slice(0, otherRounds * FEW).map(({ file }) => pick(others, file)),
    FEW,
  );
  const linked = async (damaged) => {
    const schemas = new Schemas(
      sound.map((file) => find(damaged, { place: file.place }) ?? file),
      parts.names,
    );
    const errors = filter(schemas.check(), { severity: 'error' });
    return { schemas, errors, ...(await findDrift(database.sql, entitiesOf(schemas))) };
  };

  const faults = [];
  let used = 0;
  for (const files of [...times(pageRounds, () => pages), ...few]) {
    const damaged = files.map((file) => damage(file, slips.pop(), byKey));
    const together = await linked(damaged);
    const isDraftSuspect = together.statements.some((statement) => statement.includes(MARK));
    for (const file of damaged.filter(({ file }) => !some(together.errors, { file }))) {
      used++;
      if ((await faultsFrom(city, together.schemas, file)).length === 0 && !isDraftSuspect) continue;
      const { schemas, errors, statements } = await linked([file]);
      if (errors.length > 0) continue;
      const found =
        statements.length > 0
          ? statements.filter((statement) => statement.includes(MARK))
          : await faultsFrom(city, schemas, file);
      faults.push(...found.map((fault) => `${file.note}: ${fault}`));
    }
  }
  city.runtime.schemas = new Schemas(sound, parts.names);
  return { faults, used };
}
