/**
 * Compares a list with its tables. The list, its filters and its export share their joins, so comparing them with each
 * other would not find a wrong join.
 */
import assert from 'node:assert/strict';
import { sql } from 'kysely';
import { isObject, keyBy, map, uniqBy } from 'lodash-es';
import { mask } from '../schema/access.ts';
import { conjunctsOf, expandPath } from '../schema/conditions.ts';
import { isDate } from '../schema/field-types/index.ts';
import type { Json } from '../schema/json.ts';
import type { Field, List, Page, Path } from '../schema/model.ts';
import { type Fragment, queryRows, materialized } from '../server/database/database.ts';
import { columnOf } from '../server/database/tables.ts';
import type { Runtime } from '../server/runtime.ts';
import { decode } from '../server/query/read.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

/** How many rows are checked at each end of the list. */
const MAX_ROWS = 25;

/** An assertion about the stored value at the end of a path. */
interface Assertion {
  path: Path;
  check(stored: Json, row: PageUnderTest['rows'][number]): void;
}

const isStored = (path: Path): boolean =>
  expandPath(path).every(({ origin, target }) => origin.kind === 'column' && !target?.store);

/** Reads each ref by a subquery of its own, so that it does not depend on the engine's joins. */
function lookUp(path: Path, { shardedTables }: Runtime): Fragment {
  const [first, ...rest] = expandPath(path) as [Field, ...Field[]];
  let [value, ref]: [Fragment, Field] = [sql.id('listed', columnOf(first)), first];
  for (const field of rest) {
    const [column, table] = [sql.id(columnOf(field)), ref.target?.table ?? ''];
    const rows = shardedTables.includes(table)
      ? materialized(sql`select * from ${sql.table(table)}`)
      : sql.table(table);
    value = sql`(select ${column} from ${rows} target where id = ${value})`;
    ref = field;
  }
  return value;
}

function columnAssertions({ columns }: List): Assertion[] {
  return columns
    .filter(({ field }) => !field.translated)
    .map(({ name, field }) => ({
      path: [field],
      check(stored, row) {
        const expected = field.personal && stored !== null ? mask(String(stored), field.personal) : stored;
        // The message leaves the values out, since one of them may be a personal detail.
        assert.deepEqual(row[name], expected, `${name} of row ${row.id} is not what its table has`);
      },
    }));
}

/** The parts of the page's condition that name values. */
function conditionAssertions({ where }: List): Assertion[] {
  return conjunctsOf(where).flatMap((test): Assertion | [] => {
    if (test.kind !== 'in' || test.values.some(isObject)) return [];
    const field = test.path.at(-1) as Field;
    const check: Assertion['check'] = (stored, { id }) =>
      assert.ok(
        [stored].flat().some((each) => (test.values as Json[]).includes(each)),
        `row ${id} is not the page's: its ${field.name} is ${JSON.stringify(stored)}`,
      );
    return isDate(field) ? [] : { path: test.path, check };
  });
}

async function checkAgainstTables(runtime: Runtime, list: List, tested: PageUnderTest): Promise<void> {
  const assertions = [...columnAssertions(list), ...conditionAssertions(list)].filter(({ path }) =>
    isStored(path),
  );
  const rows = uniqBy([...tested.rows.slice(0, MAX_ROWS), ...tested.rows.slice(-MAX_ROWS)], 'id');
  const values = assertions.map(
    ({ path }, index) => sql`${lookUp(path, runtime)} as ${sql.id(String(index))}`,
  );
  const listed = materialized(
    sql`select * from ${sql.table(list.entity.table)} where id = any (${map(rows, 'id')}::bigint[])`,
  );
  const found = await queryRows(
    runtime.database.sql,
    sql`select ${sql.join([sql`id`, ...values])} from ${listed} listed`,
  );
  const byId = keyBy(found, 'id');
  for (const row of rows)
    assertions.forEach((assertion, index) =>
      assertion.check(decode(byId[row.id]?.[index], assertion.path.at(-1) as Field), row),
    );
}

export function tableChecks(
  runtime: Runtime,
  { list, report, hasSource, publicRoute }: Page,
  tested: PageUnderTest,
): Check[] {
  const isComparable = hasSource && !report && !list.entity.store && !publicRoute;
  return isComparable
    ? [{ name: 'rows are as their tables have them', run: () => checkAgainstTables(runtime, list, tested) }]
    : [];
}
