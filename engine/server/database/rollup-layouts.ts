/** The columns of each kind of roll-up table, and the SQL that applies inserted and deleted rows to it. */
import { compact } from 'lodash-es';
import { atTimeZoneSql } from '../../schema/time-zone.ts';
import type { Field, Rollup } from '../../schema/model.ts';
import { columnOf, columnDefinitionOf } from './tables.ts';

export type Sign = '' | '-';

interface RollupLayout {
  create: (name: string) => string[];
  /** Adds or subtracts `rows`. It writes in key order, so that concurrent merges cannot deadlock. */
  merge: (into: string, rows: string, sign: Sign) => string;
}

const quoted = (field: Field): string => `"${columnOf(field)}"`;
const optional = (field: Field): string => columnDefinitionOf({ ...field, required: false });

function createTable(name: string, columns: string[], keys: string[], storage: string): string {
  const lines = [...columns, `unique nulls not distinct (${keys.join(', ')})`];
  return `create table "${name}" (\n  ${lines.join(',\n  ')}\n) with (${storage});`;
}

function byKeys(keys: string[]): string {
  const positions = keys.map((_, index) => index + 1).join(', ');
  return `group by ${positions} order by ${positions}
      on conflict (${keys.join(', ')})`;
}

function startOfSpan(time: Field): string {
  const zone = atTimeZoneSql();
  return time.type === 'day'
    ? `date_trunc(span, ${quoted(time)}::timestamp)::date`
    : `date_trunc(span, ${quoted(time)} ${zone}) ${zone}`;
}

function totalsLayout({ time, by, filled, sums }: Rollup): RollupLayout {
  const keys = [...(time ? ['span', quoted(time)] : []), ...[...by, ...filled].map(quoted)];
  const columns = [
    ...(time ? ['span text collate "C" not null'] : []),
    ...compact([time, ...by]).map(optional),
    // The flag is true or null, so that `is null` means the same here as in the entity's table.
    ...filled.map((field) => `${quoted(field)} boolean`),
    'row_count integer not null',
    ...sums.map((field) => `${quoted(field)} numeric not null`),
  ];
  const presenceFlags = filled.map((field) => `nullif(${quoted(field)} is not null, false)`);
  const amounts = ['count(*)', ...sums.map((field) => `coalesce(sum(${quoted(field)}), 0)`)];
  const changes = ['row_count', ...sums.map(quoted)].map(
    (name) => `${name} = total.${name} + excluded.${name}`,
  );
  return {
    // Starting parallel workers takes longer than reading this small table.
    create: (name) => [createTable(name, columns, keys, 'parallel_workers = 0')],
    merge: (into, rows, sign) => `insert into ${into} as total
      select ${[...(time ? ['span', startOfSpan(time)] : []), ...by.map(quoted), ...presenceFlags].join(', ')},
        ${amounts.map((amount) => sign + amount).join(', ')}
      from ${rows}${time ? ", (values ('day'), ('month')) spans (span)" : ''}
      ${byKeys(keys)}
      do update set ${changes.join(', ')};`,
  };
}

/**
 * When the latest row is deleted, a trigger cannot find the one before it, which may be in another partition or
 * uncommitted. The stored time then stays as an upper bound, marked as not exact, until a row at or after it is
 * inserted.
 */
function lastTimesLayout(by: Field[], lastOf: Field, time: Field): RollupLayout {
  const [keys, last] = [by.map(quoted), quoted(time)];
  const columns = [
    ...[...by, time].map((field) => columnDefinitionOf({ ...field, required: field === lastOf })),
    'row_count integer not null',
    'is_exact boolean not null',
  ];
  return {
    create: (name) => [
      // Free space in each page lets PostgreSQL update a row without a new index entry.
      createTable(name, columns, keys, 'fillfactor = 90'),
      `create index on "${name}" (${quoted(lastOf)}) where not is_exact;`,
    ],
    merge: (into, rows, sign) => `insert into ${into} as kept
      select ${keys.join(', ')}, max(${last}), ${sign}count(*), ${!sign}
      from ${rows} where ${quoted(lastOf)} is not null
      ${byKeys(keys)}
      do update set row_count = kept.row_count + excluded.row_count,
        ${last} = case when kept.row_count + excluded.row_count > 0 then greatest(kept.${last}, excluded.${last}) end,
        is_exact = kept.row_count + excluded.row_count = 0
          or case when excluded.${last} < kept.${last} then kept.is_exact else excluded.is_exact end;`,
  };
}

export function layoutOf(rollup: Rollup): RollupLayout {
  const { by, lastOf, time } = rollup;
  return lastOf && time ? lastTimesLayout(by, lastOf, time) : totalsLayout(rollup);
}
