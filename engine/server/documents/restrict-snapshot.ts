/**
 * Decides what one reader may see of a snapshot. A restriction applies if it did when the snapshot was taken, or
 * if it does now, so neither a later change of the schemas nor one of the rows uncovers anything.
 */
import { sql } from 'kysely';
import { compact, groupBy, map, mapValues, omitBy, pickBy } from 'lodash-es';
import { canSee, scopeOf } from '../../schema/access.ts';
import { MANAGER } from '../../schema/caller.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import { storedFields } from '../../schema/fields.ts';
import { ALWAYS, type Condition, type Entity, type Field, NEVER, type Path } from '../../schema/model.ts';
import { searchableWhere, withheldWhere } from '../../schema/withheld.ts';
import { type Fragment, queryReadOnly } from '../database/database.ts';
import { rowSet } from '../database/row-set.ts';
import { FromClause } from '../query/sql/from-clause.ts';
import { rowNotFound } from '../errors.ts';
import type { Context } from '../runtime.ts';
import type { Snapshot, SnapshotBlock, SnapshotField, SnapshotRow, SnapshotRows } from './snapshot.ts';

export type VisibleField = Pick<Field, 'title' | 'personal'>;

/** What a reader may see. It has no field that is hidden from them, and a row has no value that is withheld. */
export interface VisibleRows {
  fields: Record<string, VisibleField>;
  rows: SnapshotRow['texts'][];
}

/** The fields along a path, as far as they still exist. */
function followPath(entity: Entity | undefined, [name = '', ...rest]: string[]): Path {
  const field = entity?.fields.get(name);
  return field ? [field, ...followPath(field.target, rest)] : [];
}

function currentPathsOf(entity: Entity | undefined, { paths }: SnapshotField): Path[] {
  return paths.map((dotted) => followPath(entity, dotted.split('.'))).filter(({ length }) => length > 0);
}

function canSeeSnapshotField({ catalog, caller }: Context, entity: string, field: SnapshotField): boolean {
  const current = currentPathsOf(catalog.entities.get(entity), field).flat();
  return [field, ...current].every((each) => canSee(each, caller));
}

function withheldCondition({ caller }: Context, entity: Entity, field: SnapshotField): Condition {
  const conditions = currentPathsOf(entity, field).map((path) =>
    withheldWhere(entity, caller, { ...(path.at(-1) as Field), origin: { kind: 'from', path } }),
  );
  return { kind: 'any', of: compact(conditions) };
}

/** The rows as they were stored then. A column that has since been added, or has changed its type, is empty. */
function earlierRowsSql(entity: Entity, { rows, storedTypes }: SnapshotRows): Fragment {
  const fields = storedFields(entity);
  const kept: string[] = map(
    fields.filter((field) => storedTypes[field.name] === typeOf(field).sqlType(field)),
    'name',
  );
  return rowSet(
    [entity.id, ...fields],
    rows.map(({ id, stored }) => ({ id, ...pickBy(stored, (_, name) => kept.includes(name)) })),
  );
}

/** Returns a test of whether a row meets the condition at an index, either as the row was or as it is now. */
async function testRows(
  context: Context,
  entity: Entity,
  snapshot: SnapshotRows,
  conditions: Condition[],
): Promise<(row: SnapshotRow, index: number) => boolean> {
  const selects = [earlierRowsSql(entity, snapshot), undefined].map((rows) => {
    const source = new FromClause({ entity }, context);
    const tests = conditions.map((condition) => sql`(${source.condition(condition)}) is true`);
    const id = source.value([entity.id]);
    return sql`select ${id} as id, json_build_array(${sql.join(tests)}) as meets
      from ${source.from(rows)} where ${id} = any (${map(snapshot.rows, 'id')}::bigint[])`;
  });
  const results = await queryReadOnly<{ id: number; meets: boolean[] }>(
    context,
    sql.join(selects, sql` union all `),
  );
  const byId = groupBy(results, 'id');
  return ({ id }, index) => byId[id]?.some(({ meets }) => meets[index]) ?? false;
}

async function restrictRows(context: Context, snapshot: SnapshotRows): Promise<VisibleRows> {
  const { catalog, caller } = context;
  const entity = catalog.entities.get(snapshot.entity);
  const visible = pickBy(snapshot.fields, (field) => canSeeSnapshotField(context, snapshot.entity, field));
  const fields = mapValues(visible, (field) => {
    const current = currentPathsOf(entity, field).map((path) => path.at(-1)?.personal);
    return { title: field.title, personal: compact([...current, field.personal])[0] };
  });
  // An entity that has been removed has no scope, and without one only the system manager sees a row.
  if (!entity) return { fields, rows: caller.kind === MANAGER ? map(snapshot.rows, 'texts') : [] };

  const keys = Object.keys(visible);
  const listed = searchableWhere(caller, entity, ALWAYS);
  const meets = await testRows(context, entity, snapshot, [
    scopeOf(entity, caller),
    listed ? { kind: 'not', of: listed } : NEVER,
    ...Object.values(visible).map((field) => withheldCondition(context, entity, field)),
  ]);
  const rows = snapshot.rows
    .filter((row) => meets(row, 0) && !meets(row, 1))
    .map((row) => pickBy(row.texts, (_, key) => key in visible && !meets(row, 2 + keys.indexOf(key))));
  return { fields, rows };
}

export interface VisibleSnapshot {
  own: VisibleRows;
  /** A table whose many is hidden from the reader is left out. */
  tables: Map<SnapshotBlock, VisibleRows>;
}

export async function restrictSnapshot(context: Context, snapshot: Snapshot): Promise<VisibleSnapshot> {
  const { fields, rows } = await restrictRows(context, snapshot.own);
  if (!rows[0]) throw rowNotFound();
  const tables: VisibleSnapshot['tables'] = new Map();
  const incomplete: string[] = [];
  for (const block of snapshot.blocks) {
    if (block.kind !== 'lines' || !canSeeSnapshotField(context, snapshot.own.entity, block.many)) continue;
    const visible = await restrictRows(context, block.lines);
    tables.set(block, visible);
    if (visible.rows.length < block.lines.rows.length) incomplete.push(...block.many.paths);
  }
  // A total would tell of a hidden line, also after that line has been deleted.
  const texts = omitBy(rows[0], (_, key) =>
    snapshot.own.fields[key]?.totalOf?.some((many) => incomplete.includes(many)),
  );
  return { own: { fields, rows: [texts] }, tables };
}
