/** The table of an entity's roll-up, and the triggers that keep it equal to the rows whoever writes them. */
import { compact } from 'lodash-es';
import { ZONE } from '../../schema/calendar.ts';
import type { Entity, Field, Rollup } from '../../schema/model.ts';
import { columnOf, definitionOf } from './tables.ts';

export function rollupTableOf({ table }: Entity, { suffix }: Rollup): string {
  return `${table}_rollup${suffix}`;
}

/** Whether a table with these columns keeps what the roll-up declares. */
export function isKeptBy(
  { time, by, filled, sums }: Rollup,
  columns: { name: string; type: string }[],
): boolean {
  const has = (field: Field, isFlag: boolean): boolean =>
    columns.some(({ name, type }) => name === columnOf(field) && (type === 'boolean') === isFlag);
  return (
    compact([time, ...by, ...sums]).every((field) => has(field, field.type === 'boolean')) &&
    filled.every((field) => has(field, true))
  );
}

const quoted = (field: Field): string => `"${columnOf(field)}"`;

/** The columns that tell totals apart. */
function keysOf({ time, by, filled }: Rollup): string[] {
  return [...(time ? ['span', quoted(time)] : []), ...[...by, ...filled].map(quoted)];
}

function startOfSpan(time: Field): string {
  const zone = `at time zone interval '${ZONE}'`;
  return time.type === 'day'
    ? `date_trunc(span, ${quoted(time)}::timestamp)::date`
    : `date_trunc(span, ${quoted(time)} ${zone}) ${zone}`;
}

/** Adds `rows` to the totals, or takes them away. The order keeps two statements from locking each other out. */
function merge(into: string, rollup: Rollup, rows: string, sign: '' | '-'): string {
  const { time, by, filled, sums } = rollup;
  const marks = filled.map((field) => `nullif(${quoted(field)} is not null, false)`);
  const keys = keysOf(rollup);
  const places = keys.map((_, index) => index + 1).join(', ');
  const totals = ['row_count', ...sums.map(quoted)];
  const amounts = ['count(*)', ...sums.map((field) => `coalesce(sum(${quoted(field)}), 0)`)];
  return `insert into ${into} as total
      select ${[...(time ? ['span', startOfSpan(time)] : []), ...by.map(quoted), ...marks].join(', ')},
        ${amounts.map((amount) => sign + amount).join(', ')}
      from ${rows}${time ? ", (values ('day'), ('month')) spans (span)" : ''}
      group by ${places} order by ${places}
      on conflict (${keys.join(', ')})
      do update set ${totals.map((name) => `${name} = total.${name} + excluded.${name}`).join(', ')};`;
}

const TRANSITIONS = {
  insert: 'new table as added',
  update: 'old table as removed new table as added',
  delete: 'old table as removed',
};

/** On a worker a trigger fires for one shard, whose name ends in its id, and writes the roll-up's shard of the same range. */
function onOwnShard(name: string, statement: (into: string) => string): string {
  return `execute format($merge$${statement('%I')}$merge$, (
      select '${name}_' || twin.shardid from pg_dist_shard own join pg_dist_shard twin using (shardminvalue)
      where own.shardid = substring(tg_table_name from '[0-9]+$')::bigint and twin.logicalrelid = '"${name}"'::regclass));`;
}

export function createTriggers(entity: Entity, rollup: Rollup, { isSharded = false } = {}): string[] {
  const name = rollupTableOf(entity, rollup);
  const change = (rows: string, sign: '' | '-'): string =>
    isSharded
      ? onOwnShard(name, (into) => merge(into, rollup, rows, sign))
      : merge(`"${name}"`, rollup, rows, sign);
  // Citus sends a trigger's source to its workers, which in a migration would be the whole script.
  const alone = (statement: string): string =>
    entity.partition ? `do $$ begin ${statement} end $$;` : statement;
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
      alone(
        `create or replace trigger rollup_${event}${rollup.suffix} after ${event} on "${entity.table}" referencing ${tables}\n  for each statement execute function ${name}();`,
      ),
    ),
  ];
}

/** Builds the roll-up anew. It holds nothing but what the rows give, so an old one is dropped. */
export function createRollup(entity: Entity, rollup: Rollup): string[] {
  const name = rollupTableOf(entity, rollup);
  const lines = [
    ...(rollup.time ? ['span text collate "C" not null'] : []),
    ...compact([rollup.time, ...rollup.by]).map((field) => definitionOf({ ...field, required: false })),
    // True or empty, so that "is null" asks the same of it as of the table.
    ...rollup.filled.map((field) => `${quoted(field)} boolean`),
    'row_count integer not null',
    ...rollup.sums.map((field) => `${quoted(field)} numeric not null`),
    `unique nulls not distinct (${keysOf(rollup).join(', ')})`,
  ];
  return [
    `drop table if exists "${name}";`,
    // Starting workers takes longer than reading it does.
    `create table "${name}" (\n  ${lines.join(',\n  ')}\n) with (parallel_workers = 0);`,
    ...createTriggers(entity, rollup),
    merge(`"${name}"`, rollup, `"${entity.table}"`, '').replaceAll('\n    ', '\n'),
  ];
}
