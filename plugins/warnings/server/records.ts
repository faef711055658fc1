/**
 * Reads what the detectors need, in batches of bounded size. It ignores the caller's scope, because each warning has a
 * scope of its own.
 */
import { groupBy, keyBy, mapValues } from 'lodash-es';
import { atTimeZoneSql, type EntityRow, type Fragment, queryRows, type Sql, sql } from 'qiping/plugin';
import { type FillingPair, MAX_GAP_HOURS } from '../detectors/cloned-tags.ts';
import { BREACH_SHARE, type History, type WeekTotals } from '../detectors/off-baseline.ts';
import { type Check, type Filling, type Finding, shiftWeek, startOf } from '../finding.ts';

/** The highest ids at some moment. Records are written under a lock, so no smaller id can be committed later. */
export interface ScanCursor {
  lastFillingId: number;
  lastCheckId: number;
}

/** The records that no scan has seen: those after a cursor or, for the first scan, those from a given week on. */
export type UnscannedRange = { after: ScanCursor } | { from: string };

/** Some stations' records of one week. */
export interface Batch {
  week: string;
  stationIds: number[];
}

/** At most this many records are held in memory at once, unless one station's week has more. */
const BATCH_ROWS = 20_000;

const COUNTED = sql`state <> 'voided'`;
/** A late check clears `noBeforeCheck`, so that verdict reflects upload delays more than the station's conduct. */
const IS_BREACH = sql`not verdicts <@ '{noBeforeCheck}'`;

const instantOf = (week: string): Fragment => sql`${new Date(startOf(week)).toISOString()}::timestamptz`;
const millis = (column: string): Fragment => sql`(extract(epoch from ${sql.ref(column)}) * 1000)::bigint`;
const mondayOf = (column: string): Fragment =>
  sql`date_trunc('week', ${sql.ref(column)} ${sql.raw(atTimeZoneSql())})::date`;

function isInBatch({ week, stationIds }: Batch, time: string): Fragment {
  return sql`station_id = any (${stationIds}::bigint[])
    and ${sql.ref(time)} >= ${instantOf(week)} and ${sql.ref(time)} < ${instantOf(shiftWeek(week, 1))}`;
}

function isUnscanned(unscanned: UnscannedRange, last: keyof ScanCursor, time: string): Fragment {
  return 'after' in unscanned
    ? sql`id > ${unscanned.after[last]}`
    : sql`${sql.ref(time)} >= ${instantOf(unscanned.from)}`;
}

export async function readCurrentCursor(db: Sql): Promise<ScanCursor> {
  const [cursor] = await queryRows<ScanCursor>(
    db,
    sql`
    select (select coalesce(max(id), 0) from filling) as "lastFillingId",
      (select coalesce(max(id), 0) from filling_check) as "lastCheckId"`,
  );
  return cursor as ScanCursor;
}

/** Batches every station's week that has unscanned records, however late they arrived. */
export async function planBatches(db: Sql, unscanned: UnscannedRange): Promise<Batch[]> {
  const daysIn = (rollup: string, time: string): Fragment => sql`
    select week, station_id, row_count from weeks join ${sql.id(rollup)} using (station_id)
    where span = 'day' and ${sql.ref(time)} >= monday and ${sql.ref(time)} < monday + interval '168 hours'`;
  const touched = await queryRows<{ week: string; stationId: number; size: number }>(
    db,
    sql`
    with weeks as materialized (
      select *, week::timestamp ${sql.raw(atTimeZoneSql())} as monday from (
        select ${mondayOf('begin_time')} as week, station_id from filling where ${isUnscanned(unscanned, 'lastFillingId', 'begin_time')} group by 1, 2
        union select ${mondayOf('time')}, station_id from filling_check where ${isUnscanned(unscanned, 'lastCheckId', 'time')} group by 1, 2
      ) touched)
    select week, station_id as "stationId", sum(row_count) as size
    from (${daysIn('filling_rollup', 'begin_time')} union all ${daysIn('filling_check_rollup', 'time')}) days
    group by 1, 2 order by 1, 2`,
  );
  const batches: (Batch & { size: number })[] = [];
  for (const { week, stationId, size } of touched) {
    const last = batches.at(-1);
    if (last?.week === week && last.size + size <= BATCH_ROWS) {
      last.stationIds.push(stationId);
      last.size += size;
    } else batches.push({ week, stationIds: [stationId], size });
  }
  return batches;
}

export function readWeighedFillings(db: Sql, batch: Batch): Promise<Filling[]> {
  return queryRows(
    db,
    sql`
    select id, station_id as "stationId", cylinder_barcode as barcode, category, source = 'device' as "isFromDevice", balance,
      cylinder_spec as spec, ${millis('begin_time')} as begin, filling_seconds as seconds, filling_weight as weight, end_weight as "endWeight"
    from filling where ${isInBatch(batch, 'begin_time')} and ${COUNTED} and not by_pressure and filling_weight > 0`,
  );
}

export function readChecks(db: Sql, batch: Batch): Promise<Check[]> {
  return queryRows(
    db,
    sql`
    select id, station_id as "stationId", cylinder_barcode as barcode, stage, operator_name as "operatorName", ${millis('time')} as time
    from filling_check where ${isInBatch(batch, 'time')}`,
  );
}

/**
 * Pairs each unscanned filling of a registered cylinder with the nearest fillings before and after it at other
 * stations.
 */
export async function readFillingPairs(
  db: Sql,
  batch: Batch,
  unscanned: UnscannedRange,
): Promise<FillingPair[]> {
  const locatedFilling = (filling: string): Fragment => sql`(
    select json_build_object('id', ${sql.id(filling, 'id')}, 'stationId', station.id, 'begin', ${millis(`${filling}.begin_time`)},
      'seconds', ${sql.id(filling, 'filling_seconds')}, 'longitude', longitude, 'latitude', latitude)
    from station where station.id = ${sql.id(filling, 'station_id')} and longitude <> 0 and latitude <> 0)`;
  const maxGap = sql`${sql.lit(MAX_GAP_HOURS)} * interval '1 hour'`;
  const nearest = (from: Fragment, until: Fragment, order: 'asc' | 'desc'): Fragment => sql`(
    select distinct on (own.id) own.id as own_id, near.id, near.station_id, near.begin_time, near.filling_seconds
    from own join filling near on upper(near.cylinder_barcode) = upper(own.cylinder_barcode)
    where near.begin_time between ${from} and ${until} and near.station_id <> own.station_id and ${COUNTED}
    order by own.id, near.begin_time ${sql.raw(order)})`;
  const before = nearest(sql`own.begin_time - ${maxGap}`, sql`own.begin_time`, 'desc');
  const after = nearest(sql`own.begin_time`, sql`own.begin_time + ${maxGap}`, 'asc');
  const rows = await queryRows<
    Omit<FillingPair, 'first' | 'second'> & { both: (FillingPair['first'] | null)[] }
  >(
    db,
    sql`
    with own as materialized (
      select id, station_id, begin_time, filling_seconds, cylinder_barcode, owner_id from filling
      where ${isInBatch(batch, 'begin_time')} and ${isUnscanned(unscanned, 'lastFillingId', 'begin_time')} and ${COUNTED} and cylinder_id is not null
    ), other as materialized (${before} union all ${after})
    select cylinder_barcode as barcode, owner_id as "ownerId", json_build_array(${locatedFilling('own')}, ${locatedFilling('other')}) as both
    from own join other on own_id = own.id`,
  );
  return rows.flatMap(({ both: [one, other], ...tag }) => {
    if (!one || !other) return [];
    const isFirst = (one.begin - other.begin || one.id - other.id) < 0;
    return { ...tag, first: isFirst ? one : other, second: isFirst ? other : one };
  });
}

/** The enabled stations' weekly totals, from the roll-up. */
export async function readHistories(db: Sql, week: string): Promise<History[]> {
  const rows = await queryRows<Omit<History, 'weeks'> & WeekTotals & { week: string }>(
    db,
    sql`
    select station_id as "stationId", station_type as "stationType", ${mondayOf('begin_time')} as week,
      sum(row_count) as fillings, coalesce(sum(row_count) filter (where ${IS_BREACH}), 0) as breaches,
      count(distinct begin_time) as days
    from filling_rollup join station on station.id = station_id
    where span = 'day' and row_count <> 0 and begin_time >= ${instantOf(week)} and ${COUNTED} and is_valid
    group by 1, 2, 3 order by 1`,
  );
  return Object.values(groupBy(rows, 'stationId')).map((own) => {
    const [{ stationId, stationType }] = own as [(typeof own)[number]];
    const weeks = mapValues(keyBy(own, 'week'), ({ fillings, breaches, days }) => ({
      fillings,
      breaches,
      days,
    }));
    return { stationId, stationType, weeks };
  });
}

/** Reads the ids of the earliest fillings that a finding from weekly totals has counted. */
export async function readEvidenceIds(
  db: Sql,
  { week, stationId, subject }: Finding,
  limit: number,
): Promise<number[]> {
  const rows = await queryRows<Pick<EntityRow<'filling'>, 'id'>>(
    db,
    sql`
    select id from filling where ${isInBatch({ week, stationIds: [stationId] }, 'begin_time')} and ${COUNTED}
      and ${subject === BREACH_SHARE ? IS_BREACH : sql`true`}
    order by begin_time, id limit ${limit}`,
  );
  return rows.map(({ id }) => id);
}
