/** Creates a roll-up's table, and the triggers that keep it up to date however the rows are written. */
import { compact, some } from 'lodash-es';
import type { Entity, Field, Rollup } from '../../schema/model.ts';
import { quoteTable, unqualifiedName } from './core-schema.ts';
import { layoutOf, type Sign } from './rollup-layouts.ts';
import { isolateForCitus, columnOf } from './tables.ts';
import { atTimeZoneSql } from '../../schema/time-zone.ts';

export function rollupTableOf({ table }: Entity, { suffix }: Rollup): string {
  return `${unqualifiedName(table)}_rollup${suffix}`;
}

/** Whether a table with these columns matches the roll-up's declaration. */
export function matchesRollup(
  { time, lastOf, by, filled, sums }: Rollup,
  columns: { name: string; type: string; required: boolean }[],
): boolean {
  const has = (field: Field, isFlag: boolean): boolean =>
    columns.some(({ name, type }) => name === columnOf(field) && (type === 'boolean') === isFlag);
  const isRequired = (name: string): boolean => some(columns, { name, required: true });
  return (
    compact([time, ...by, ...sums]).every((field) => has(field, field.type === 'boolean')) &&
    filled.every((field) => has(field, true)) &&
    isRequired('span') === Boolean(time && !lastOf) &&
    isRequired('is_exact') === Boolean(lastOf) &&
    (!lastOf || isRequired(columnOf(lastOf)))
  );
}

/** The totals of a day depend on the time zone. The source of the trigger's function tells which zone they are in. */
export function matchesTimeZone({ time, lastOf }: Rollup, triggerSource = ''): boolean {
  return time?.type !== 'instant' || lastOf !== undefined || triggerSource.includes(atTimeZoneSql());
}

const TRANSITIONS = {
  insert: 'new table as added',
  update: 'old table as removed new table as added',
  delete: 'old table as removed',
};

/**
 * On a Citus worker, a trigger fires for one shard, whose name ends in its id. It must write to the roll-up's shard of
 * the same hash range.
 */
function onOwnShard(name: string, statement: (into: string) => string): string {
  return `execute format($merge$${statement('%I')}$merge$, (
      select '${name}_' || twin.shardid from pg_dist_shard own join pg_dist_shard twin using (shardminvalue)
      where own.shardid = substring(tg_table_name from '[0-9]+$')::bigint and twin.logicalrelid = '"${name}"'::regclass));`;
}

export function createTriggers(entity: Entity, rollup: Rollup, { isSharded = false } = {}): string[] {
  const name = rollupTableOf(entity, rollup);
  const { merge } = layoutOf(rollup);
  const change = (rows: string, sign: Sign): string =>
    isSharded ? onOwnShard(name, (into) => merge(into, rows, sign)) : merge(`"${name}"`, rows, sign);
  return [
    `create or replace function ${name}() returns trigger language plpgsql as $$
begin
  if tg_op <> 'INSERT' then
    ${change('removed', '-')}
  end if;
  if tg_op <> 'DELETE' then
    ${change('added', '')}
  end if;
  return null;
end $$;`,
    // Triggers fire in the order of their names, so every kind of write locks an entity's roll-ups in the same order.
    ...Object.entries(TRANSITIONS).map(([event, tables]) =>
      isolateForCitus(
        entity,
        `create or replace trigger rollup_${event}${rollup.suffix} after ${event} on ${quoteTable(entity.table)} referencing ${tables}\n  for each statement execute function ${name}();`,
      ),
    ),
  ];
}

/** Rebuilds the roll-up. An existing table is dropped, since all of it can be computed from the rows. */
export function createRollup(entity: Entity, rollup: Rollup): string[] {
  const name = rollupTableOf(entity, rollup);
  const { create, merge } = layoutOf(rollup);
  return [
    `drop table if exists "${name}";`,
    ...create(name),
    ...createTriggers(entity, rollup),
    merge(`"${name}"`, quoteTable(entity.table), '').replaceAll('\n    ', '\n'),
  ];
}
