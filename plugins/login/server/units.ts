/** Reads the organisation that an account works for, and what that lets its user see. */
import { camelCase, mapKeys, pickBy, snakeCase } from 'lodash-es';
import {
  type Caller,
  type Context,
  type Fragment,
  type Organisation,
  prefixOf,
  queryRows,
  REGION_FIELD,
  type Runtime,
  sql,
  type Values,
} from 'qiping/plugin';

export interface Unit {
  kind: string;
  id: number;
  name: string;
  region?: string;
  /** In a tree: its own id, and those of all the units below it. */
  subtree?: number[];
  /** Its stored fields. */
  values: Values;
}

/** The account's refs to organisations. At most one of them is set. */
export function unitFieldsOf({ schemas }: Runtime): string[] {
  return [...schemas.organisations.values()].map(({ field }) => field);
}

/** UNION drops the ids that were found before, so a cycle of parents ends the search. */
function subtreeSql(table: string, parent: string): Fragment {
  return sql`array(
    with recursive below (id) as (
      select unit.id union select child.id from ${sql.id(table)} child join below on child.${sql.id(snakeCase(parent))} = below.id)
    select id from below)`;
}

/** Selects the Unit with this id as JSON, or null. */
function unitSql({ kind, table, label, parent, hasRegion }: Organisation, id: Fragment): Fragment {
  const column = (field: string): Fragment => sql.id('unit', snakeCase(field));
  const region = hasRegion ? sql`, 'region', ${column(REGION_FIELD)}` : sql``;
  const subtree = parent ? sql`, 'subtree', ${subtreeSql(table, parent)}` : sql``;
  return sql`(
    select json_build_object(
      'kind', ${sql.lit(kind)}, 'id', unit.id, 'name', coalesce(${column(label)}, ''), 'values', to_json(unit.*) ${region} ${subtree})
    from ${sql.id(table)} unit where unit.id = ${id})`;
}

/** Selects the Unit of the table `account`'s row as JSON, or null. */
export function accountUnitSql({ schemas }: Runtime): Fragment {
  const units = [...schemas.organisations.values()].map((organisation) =>
    unitSql(organisation, sql.id('account', snakeCase(organisation.field))),
  );
  return sql`coalesce(${sql.join([...units, sql`null::json`])})`;
}

/** The database gives a unit's values by column name. */
export function decodeUnit(unit: Unit | null | undefined): Unit | undefined {
  return unit ? { ...unit, values: mapKeys(unit.values, (_, column) => camelCase(column)) } : undefined;
}

/** The unit that an account's values refer to, even if it is disabled. */
export async function findUnit({ db, runtime }: Context, values: Values): Promise<Unit | undefined> {
  const organisation = [...runtime.schemas.organisations.values()].find(({ field }) => values[field]);
  if (!organisation) return undefined;
  const unit = unitSql(organisation, sql`${values[organisation.field]}`);
  const [found] = await queryRows<{ unit: Unit | null }>(db, sql`select ${unit} as unit`);
  return decodeUnit(found?.unit);
}

function reachOf({ kind, id, region, subtree }: Unit, { schemas }: Runtime): Caller['reach'] {
  if (schemas.organisations.get(kind)?.byRegion) return region ? { startsWith: prefixOf(region) } : undefined;
  return subtree ? { oneOf: subtree } : { equals: id };
}

/** What a caller gets from their unit. Each of its boolean fields that is true is a feature. */
export function callerFieldsOf(
  unit: Unit,
  runtime: Runtime,
): Pick<Caller, 'unit' | 'reach' | 'region' | 'features'> {
  const { id, name, region, values } = unit;
  const features = Object.keys(pickBy(values, (value) => value === true));
  return { unit: { id, name }, reach: reachOf(unit, runtime), region: region ?? undefined, features };
}
