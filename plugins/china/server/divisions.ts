/** The divisions that this installation serves. Names start as the national list has them, and can be changed. */

import { areaList } from '@vant/area-data';
import { difference, filter, intersection, map } from 'lodash-es';
import {
  type Catalog,
  columnOf,
  type Context,
  eachDraft,
  EDIT_TABLES,
  type Effect,
  type EntityRow,
  isBelow,
  levelOf,
  lineageOf,
  msg,
  queryRows,
  type SaveRule,
  selectRecords,
  type Sql,
  sql,
  stillInUse,
  storedFields,
} from 'qiping/plugin';
import { isDivision, notADivision } from '../division-code.ts';
import corrections from '../division-corrections.json';

export const LISTED_NAMES: Record<string, string> = {
  ...areaList.province_list,
  ...areaList.city_list,
  ...areaList.county_list,
  ...corrections.added,
};

/** The national list gives a municipality's districts and its counties a city code each. Neither is a division. */
export const isPartOfProvince = (code: string): boolean => corrections.partsOfProvince.includes(code);

export function listedName(code: string): string | undefined {
  return isDivision(code) ? LISTED_NAMES[code] : undefined;
}

/** In a table with one row for each division, sets each row's parent to the nearest row above it. */
export async function linkParents(db: Sql, table: string): Promise<void> {
  await sql`
    update ${sql.id(table)} child set parent_id = (
      select id from ${sql.id(table)} above
      where above.level < child.level and starts_with(child.division_code, left(above.division_code, above.level * 2))
      order by above.level desc limit 1)`.execute(db);
}

async function readStoredCodes(db: Sql): Promise<string[]> {
  return map(await selectRecords<EntityRow<'division'>>(db, 'division'), 'divisionCode');
}

/** Adds what is missing of these divisions, of those above them and of those below. */
export async function addDivisions(db: Sql, codes: string[], names = LISTED_NAMES): Promise<void> {
  const above = codes.flatMap(lineageOf);
  const stored = await readStoredCodes(db);
  // If other stored divisions skip a level, it was removed on purpose and is not added again.
  const isLeftOut = (code: string): boolean =>
    isPartOfProvince(code) || difference(stored, codes).some((other) => isBelow(other, code));
  const related = Object.keys(names)
    .filter(
      (code) => isDivision(code) && (above.includes(code) || intersection(lineageOf(code), codes).length > 0),
    )
    .filter((code) => codes.includes(code) || !isLeftOut(code));
  const rows = related.map((code) => ({
    division_code: code,
    division_name: names[code],
    level: levelOf(code),
  }));
  if (rows.length > 0)
    await db
      .insertInto('division')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  await linkParents(db, 'division');
}

export const divisionRule: SaveRule = eachDraft(({ values, problems }) => {
  const code = String(values.divisionCode);
  if (!isDivision(code)) return void problems.push({ field: 'divisionCode', message: notADivision(code) });
  values.level = levelOf(code);
  values.divisionName ??= listedName(code);
  if (!values.divisionName)
    problems.push({ field: 'divisionName', message: msg('内置的区划表中没有这个代码，请填写名称') });
});

export const addRelatedDivisions: Effect = (rows, { db }) =>
  addDivisions(
    db,
    rows.map(({ divisionCode }) => String(divisionCode)),
  );

/** The columns in which users pick a division. They hold its code, so no foreign key guards it. */
function listDivisionColumns({ entities }: Catalog): { table: string; column: string }[] {
  const picked = filter([...entities.values()], 'table').flatMap((entity) =>
    storedFields(entity)
      .filter(({ dropdown }) => dropdown?.startsWith('division/'))
      .map((field) => ({
        table: entity.table,
        column: columnOf(field),
      })),
  );
  const configuration = ['partner', ...Object.values(EDIT_TABLES)];
  return [...picked, ...configuration.map((table) => ({ table, column: 'division_code' }))];
}

async function assertUnused(rows: EntityRow[], { db, catalog }: Context): Promise<void> {
  for (const { divisionCode, divisionName } of rows) {
    for (const { table, column } of listDivisionColumns(catalog)) {
      const [user] = await queryRows(
        db,
        sql`select from ${sql.table(table)} where ${sql.id(column)} = ${divisionCode} limit 1`,
      );
      if (user) throw stillInUse(String(divisionName));
    }
  }
}

export const keepUsedDivisions: Effect = async (rows, context) => {
  await assertUnused(rows, context);
  const stored = await readStoredCodes(context.db);
  for (const { divisionCode, divisionName } of rows)
    if (stored.some((code) => isBelow(code, String(divisionCode)))) throw stillInUse(String(divisionName));
};

/** After a level that is no real division has been deleted, those below it move up. */
export const dissolveDivisions: Effect = async (rows, context) => {
  await assertUnused(rows, context);
  await linkParents(context.db, 'division');
};
