/** What the table of each kind of roll-up holds, and how rows that come or go change it. */
import { compact } from 'lodash-es';
import { ZONE } from '../../schema/calendar.ts';
import type { Field, Rollup } from '../../schema/model.ts';
import { columnOf, definitionOf } from './tables.ts';

export type Sign = '' | '-';

interface Layout {
  create: (name: string) => string[];
  /** Adds `rows`, or takes them away. It goes in the order of the keys, so that no two of these lock each other out. */
  merge: (into: string, rows: string, sign: Sign) => string;
}

const quoted = (field: Field): string => `"${columnOf(field)}"`;
const optional = (field: Field): string => definitionOf({ ...field, required: false });

function createTable(name: string, columns: string[], keys: string[], storage: string): string {
  const lines = [...columns, `unique nulls not distinct (${keys.join(', ')})`];
  return `create table "${name}" (\n  ${lines.join(',\n  ')}\n) with (${storage});`;
}

function byKeys(keys: string[]): string {
  const places = keys.map((_, index) => index + 1).join(', ');
  return `group by ${places} order by ${places}
      on conflict (${keys.join(', ')})`;
}

function startOfSpan(time: Field): string {
  const zone = `at time zone interval '${ZONE}'`;
  return time.type === 'day'
    ? `date_trunc(span, ${quoted(time)}::timestamp)::date`
    : `date_trunc(span, ${quoted(time)} ${zone}) ${zone}`;
}

function totals({ time, by, filled, sums }: Rollup): Layout {
  const keys = [...(time ? ['span', quoted(time)] : []), ...[...by, ...filled].map(quoted)];
  const columns = [
    ...(time ? ['span text collate "C" not null'] : []),
    ...compact([time, ...by]).map(optional),
    // True or empty, so that "is null" asks the same of it as of the table.
    ...filled.map((field) => `${quoted(field)} boolean`),
    'row_count integer not null',
    ...sums.map((field) => `${quoted(field)} numeric not null`),
  ];
  const marks = filled.map((field) => `nullif(${quoted(field)} is not null, false)`);
  const amounts = ['count(*)', ...sums.map((field) => `coalesce(sum(${quoted(field)}), 0)`)];
  const changes = ['row_count', ...sums.map(quoted)].map(
    (name) => `${name} = total.${name} + excluded.${name}`,
  );
  return {
    // Starting workers takes longer than reading it does.
    create: (name) => [createTable(name, columns, keys, 'parallel_workers = 0')],
    merge: (into, rows, sign) => `insert into ${into} as total
      select ${[...(time ? ['span', startOfSpan(time)] : []), ...by.map(quoted), ...marks].join(', ')},
        ${amounts.map((amount) => sign + amount).join(', ')}
      from ${rows}${time ? ", (values ('day'), ('month')) spans (span)" : ''}
      ${byKeys(keys)}
      do update set ${changes.join(', ')};`,
  };
}

/**
 * A trigger cannot look up the row before one that leaves, which may be in another partition or not yet committed.
 * So the time stays, as a bound that is no longer exact, until a row at or after it arrives.
 */
function lastTimes(by: Field[], lastOf: Field, time: Field): Layout {
  const [keys, last] = [by.map(quoted), quoted(time)];
  const columns = [
    ...[...by, time].map((field) => definitionOf({ ...field, required: field === lastOf })),
    'row_count integer not null',
    'is_exact boolean not null',
  ];
  return {
    create: (name) => [
      // With room in its page, a changed row needs no new index entry.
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

export function layoutOf(rollup: Rollup): Layout {
  const { by, lastOf, time } = rollup;
  return lastOf && time ? lastTimes(by, lastOf, time) : totals(rollup);
}
