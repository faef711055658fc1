/** The rows' shape, their order and their paging. */
import assert from 'node:assert/strict';
import { map } from 'lodash-es';
import { isDay, isMonth } from '../schema/calendar.ts';
import { MAX_SCALE, toUnits } from '../schema/decimal-text.ts';
import type { ValueKind } from '../schema/field-types/field-type.ts';
import { isNumber } from '../schema/field-types/index.ts';
import { isLongNumber } from '../schema/field-types/number.ts';
import { isObject, type Json } from '../schema/json.ts';
import { MAX_PAGE_SIZE } from '../schema/protocol.ts';
import { compareText, sortsAsText } from '../schema/text-order.ts';
import type { ColumnView } from '../schema/view/views.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

const isText = (value: Json): value is string => typeof value === 'string';
/** A formula's value is a text once it has more digits than a number can. */
const isLongText = (value: Json): boolean => isText(value) && /^-?[\d.]{16,}$/.test(value);

/** These checks are independent of the field types' code on purpose, so that they catch its bugs. */
const SHAPES: Record<ValueKind['type'], (value: Json, kind: ValueKind) => boolean> = {
  text: isText,
  code: isText,
  list: isText,
  file: isText,
  files: (value) => Array.isArray(value) && value.every(isText),
  flags: isText,
  integer: (value) => Number.isInteger(value) || isLongText(value),
  ref: Number.isInteger,
  decimal: (value, kind) =>
    isLongNumber(kind)
      ? isText(value) && /^-?\d+(\.\d+)?$/.test(value)
      : Number.isFinite(value) || isLongText(value),
  boolean: (value) => typeof value === 'boolean',
  month: (value) => isText(value) && isMonth(value),
  day: (value) => isText(value) && isDay(value),
  instant: (value) => isText(value) && /^[\d-]{10}T[\d:]{8}[+-]\d\d:\d\d$/.test(value),
  enum: (value, { options = [] }) => options.some((option) => option.value === value),
  tree: Array.isArray,
  many: () => false,
  id: Number.isInteger,
  json: () => true,
  grants: isObject,
  columns: Array.isArray,
  tags: (value, kind) => Array.isArray(value) && value.every((each) => SHAPES.enum(each, kind)),
};

async function checkShape(tested: PageUnderTest): Promise<void> {
  const { columns, rowColor, rowActions, parent } = tested.view;
  const declared = [...columns, ...(rowColor ? [rowColor] : [])];
  const keys = new Set([
    tested.rowKey,
    ...map(declared, 'name'),
    ...(parent ? [parent] : []),
    ...(tested.pivot ? ['cells'] : []),
    ...(rowActions.some(({ conditional }) => conditional) ? ['rowActions'] : []),
  ]);
  for (const row of (await tested.list({})).list) {
    assert.deepEqual(
      new Set(Object.keys(row)),
      keys,
      `row ${String(row[tested.rowKey])} has the keys ${Object.keys(row).join(', ')}`,
    );
    for (const column of declared) {
      const value = row[column.name] ?? null;
      assert.ok(
        value === null || SHAPES[column.type](value, column),
        `${column.name} of row ${String(row[tested.rowKey])} is ${JSON.stringify(value)}, not of type ${column.type}`,
      );
    }
  }
}

/** Text is in alphabetical order, codes and days in that of their bytes, and empty values come last in both directions. */
function comparer(
  column: ColumnView,
  direction: number,
): (a: Json | undefined, b: Json | undefined) => number {
  return (a, b) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (isNumber(column) && (isText(a ?? 0) || isText(b ?? 0)))
      return direction * Number(toUnits(String(a), MAX_SCALE).units - toUnits(String(b), MAX_SCALE).units);
    if (typeof a !== 'string') return direction * (Number(a) - Number(b));
    if (column.type === 'instant') return direction * (Date.parse(a) - Date.parse(String(b)));
    const alphabetical = sortsAsText(column) ? compareText(a, String(b)) : 0;
    return direction * (alphabetical || Buffer.compare(Buffer.from(a), Buffer.from(String(b))));
  };
}

async function checkSort(tested: PageUnderTest, column: ColumnView): Promise<void> {
  const { name } = column;
  for (const [order, direction] of Object.entries({ asc: 1, desc: -1 })) {
    const values = map((await tested.list({ SortField: name, SortOrder: order })).list, name) as Json[];
    const known = tested.hasAllRows ? (map(tested.rows, name) as Json[]) : values;
    assert.deepEqual(
      values,
      known.toSorted(comparer(column, direction)).slice(0, values.length),
      `the rows are not in ${order} order`,
    );
    assert.ok(values.length > 0, 'sorting lost the rows');
  }
}

async function checkPaging(tested: PageUnderTest): Promise<void> {
  const { rows, total, view } = tested;
  assert.equal(new Set(map(rows, tested.rowKey)).size, rows.length, 'a row is on two pages');
  if (rows.length % MAX_PAGE_SIZE !== 0 || tested.hasAllRows)
    assert.equal(rows.length, total, `the pages hold ${rows.length} rows of ${total}`);
  // Paging goes wrong on ties, so small pages are read sorted by the column that has the most ties.
  const [tied] = view.columns
    .filter(({ sortable }) => sortable)
    .toSorted((a, b) => new Set(map(rows, a.name)).size - new Set(map(rows, b.name)).size);
  const sort = { SortField: tied?.name };
  const paged = [];
  for (const index of [1, 2, 3]) {
    const { totalCount, list } = await tested.list({ ...sort, PageIndex: index, CountPerPage: 7 });
    assert.equal(totalCount, total, `page ${index} counts ${totalCount} rows of ${total}`);
    paged.push(...list);
  }
  assert.deepEqual(
    paged,
    (await tested.list({ ...sort, CountPerPage: 21 })).list,
    'three small pages differ from one large one',
  );
}

export function rowChecks(tested: PageUnderTest): Check[] {
  const sortable = tested.view.columns.filter((column) => column.sortable);
  return [
    { name: 'rows have the declared shape', readsOnce: true, run: () => checkShape(tested) },
    { name: 'paging gives each row once', run: () => checkPaging(tested) },
    ...sortable.map((column) => ({ name: `sorts by ${column.name}`, run: () => checkSort(tested, column) })),
  ];
}
