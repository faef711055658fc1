/** A year's summary, a batched upload and a permit, each against the plain SQL that it would otherwise be. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { fastify } from 'fastify';
import { CompiledQuery, sql } from 'kysely';
import { chunk, countBy, find, map, pick, round, snakeCase, without } from 'lodash-es';
import { dayOf, formatInstant, shiftDay, timeRangeOf } from '../../engine/schema/calendar.ts';
import type { Values } from '../../engine/schema/json.ts';
import { withParams } from '../../engine/schema/url.ts';
import type { ListReply } from '../../engine/schema/view/views.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import { DEVICE, type Permit, type UploadReply } from '../../plugins/filling/protocol.ts';
import { VERDICTS } from '../../plugins/filling/verdicts.ts';
import { type Measurement, interleave, formatTiming } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const BATCH = 1000;
const COUNTED = { expired: 'expiredCount', scrapped: 'scappedCount' } as Record<string, string>;

const run = async ({ runtime }: BenchServer, text: string, values: unknown[] = []): Promise<Values[]> =>
  (await runtime.database.sql.executeQuery<Values>(CompiledQuery.raw(text, values))).rows;

function lastYear(): [string, string] {
  const today = dayOf(new Date());
  return [shiftDay(today, { years: -1, days: 1 }), today];
}

/** A year of the city's LPG fillings by station, as one GROUP BY. */
export function rawSummary(bench: BenchServer, more = ''): Promise<Values[]> {
  const [first, today] = lastYear();
  // Only vehicles have certificates.
  const counts = without(VERDICTS, 'noCertificate').map(
    (verdict) =>
      `count(*) filter (where '${verdict}' = any (verdicts)) as "${COUNTED[verdict] ?? `${verdict}Count`}"`,
  );
  return run(
    bench,
    `select '[' || station_id || ']' as key, count(*) as "fillingCount", sum(filling_weight) / 1000 as "fillingWeightSum",
        count(*) filter (where verdicts = '{}') as "normalCount", count(*) filter (where is_top_up) as "appendCount", ${counts.join(', ')} ${more}
      from filling where state <> 'voided' and category = 1 and (division_code like $1 or owner_division_code like $1)
        and begin_time >= $2 and begin_time < $3 group by station_id order by station_id`,
    ['1101%', timeRangeOf(first).from, timeRangeOf(today).until],
  );
}

async function benchSummary(bench: BenchServer): Promise<Measurement[]> {
  const [first, today] = lastYear();
  const ours = async (Without: string): Promise<Values[]> =>
    (
      await bench.call<ListReply>(
        'city',
        withParams('/api/samr/CylinderFilling/fillingsummary', {
          BeginTimeStart: first,
          BeginTimeEnd: today,
          Without,
        }),
      )
    ).list;
  const plain = { ours: () => ours('cylinderCount,inspectNumber'), raw: () => rawSummary(bench) };
  const distinct = {
    ours: () => ours('inspectNumber'),
    raw: () => rawSummary(bench, ', count(distinct cylinder_barcode) as "cylinderCount"'),
  };
  const [rows, expected] = [await distinct.ours(), await distinct.raw()];
  assert.deepEqual(
    expected.map((row) => pick(find(rows, { key: row.key }), Object.keys(row))),
    expected,
  );

  const [quick, slow] = [await interleave(9, plain, { warmUps: 2 }), await interleave(3, distinct)];
  const speedUp = ({ ours: mine, raw: theirs }: typeof quick): number => theirs.median / mine.median;
  return [
    {
      measure: "A year's summary by station",
      ours: `${formatTiming(quick.ours)}, ${speedUp(quick).toFixed(0)} times faster`,
      baseline: formatTiming(quick.raw),
      target: '30 times faster',
      isMet: speedUp(quick) >= 30,
    },
    {
      measure: 'The same with its distinct count',
      ours: `${formatTiming(slow.ours)}, ${speedUp(slow).toFixed(1)} times faster`,
      baseline: formatTiming(slow.raw),
      target: 'none',
      isMet: true,
    },
  ];
}

/** Builds a valid filling in the last hour for each of these cylinders of S0001. */
export function recordsOf(cylinders: Values[]): Values[] {
  return cylinders.map(({ barcode, spec, tare, weight }, index) => {
    const begin = Date.now() - 3_600_000 + index * 1000;
    const times = {
      beginTime: formatInstant(new Date(begin)),
      endTime: formatInstant(new Date(begin + 60_000)),
    };
    const weights = {
      selfWeight: tare,
      beginWeight: tare,
      endWeight: round(Number(tare) + Number(weight), 3),
      fillingWeight: weight,
      presetWeight: weight,
    };
    return {
      fillingGuid: randomUUID(),
      cylinderBarcode: barcode,
      cylinderSpec: spec,
      mediumName: '液化石油气',
      balance: '01',
      operatorName: 'Bench',
      ...times,
      ...weights,
    };
  });
}

export function checksBefore(records: Values[]): Values[] {
  return records.map(({ cylinderBarcode, beginTime }) => ({
    guid: randomUUID(),
    cylinderBarcode,
    stage: 'before',
    time: beginTime,
    passed: true,
  }));
}

function runWithoutTriggers({ runtime }: BenchServer, text: string, values: unknown[]): Promise<void> {
  return runtime.database.sql.transaction().execute(async (db) => {
    await sql`set local session_replication_role = replica`.execute(db);
    await db.executeQuery(CompiledQuery.raw(text, values));
  });
}

/** Inserts all rows in one statement, with triggers disabled so that no roll-up is updated. */
function insertBaseline(bench: BenchServer, records: Values[]): Promise<void> {
  const fixed = { stationId: 1, divisionCode: '110105', category: 1, insertTime: new Date().toISOString() };
  const rows = records.map((record) => Object.values({ ...record, ...fixed }));
  const columns = Object.keys({ ...records[0], ...fixed }).map(snakeCase);
  const tuples = rows.map(
    (_, row) => `(${columns.map((__, column) => `$${row * columns.length + column + 1}`).join(', ')})`,
  );
  return runWithoutTriggers(
    bench,
    `insert into filling (${columns.join(', ')}) values ${tuples.join(', ')}`,
    rows.flat(),
  );
}

async function benchUpload(bench: BenchServer, cylinders: Values[]): Promise<Measurement> {
  const batches = chunk(cylinders, BATCH);
  const post = (path: string, body: string): Promise<UploadReply> =>
    bench.call('device', `${DEVICE}/${path}`, { method: 'POST', body });
  let next = { records: [] as Values[], body: '' };
  const prepare = async (): Promise<void> => {
    const records = recordsOf(batches.pop() ?? []);
    await post('checks', JSON.stringify({ records: checksBefore(records) }));
    next = { records, body: JSON.stringify({ records }) };
  };
  const uncounted: unknown[] = [];
  const contenders = {
    ours: async () =>
      assert.deepEqual(countBy((await post('fillings', next.body)).results, 'status'), { stored: BATCH }),
    plain() {
      uncounted.push(...map(next.records, 'fillingGuid'));
      return insertBaseline(bench, next.records);
    },
  };
  const { ours, plain } = await interleave(13, contenders, { warmUps: 3, prepare });
  // No roll-up has counted the baseline's rows, and the database is used again.
  await runWithoutTriggers(bench, 'delete from filling where station_id = 1 and filling_guid = any ($1)', [
    uncounted,
  ]);
  const share = plain.median / ours.median;
  return {
    measure: `Upload of ${BATCH} fillings`,
    ours: `${formatTiming(ours)}, ${share.toFixed(2)} of the rate`,
    baseline: formatTiming(plain),
    target: '0.25 of the rate',
    isMet: share >= 0.25,
  };
}

async function benchPermits(bench: BenchServer, cylinders: Values[]): Promise<Measurement[]> {
  const { sql: db } = bench.runtime.database;
  const bare = fastify().get(
    '/lookup',
    async ({ query }) =>
      (await queryRows(db, sql`select * from cylinder where barcode = ${(query as Values).barcode}`))[0],
  );
  const origin = await bare.listen({ port: 0, host: '127.0.0.1' });
  let turn = 0;
  const barcode = (): string => String(cylinders[turn++ % cylinders.length]?.barcode);
  const permit = async (allowed: boolean, more = ''): Promise<void> =>
    assert.equal(
      (await bench.call<Permit>('device', `${DEVICE}/permit?balance=01&barcode=${barcode()}${more}`)).allowed,
      allowed,
    );
  const { lookup, ...permits } = await interleave(
    501,
    {
      lookup: () => fetch(`${origin}/lookup?barcode=${barcode()}`).then((response) => response.json()),
      'A permit': () => permit(true),
      'A refused permit, which is logged': () => permit(false, '&cylinderSpec=X'),
    },
    { warmUps: 300 },
  );
  await bare.close();
  return Object.entries(permits).map(([measure, timing]) => {
    const ratio = timing.median / lookup.median;
    return {
      measure,
      ours: `${formatTiming(timing)}, ${ratio.toFixed(1)} times`,
      baseline: formatTiming(lookup),
      target: '3 times',
      isMet: ratio <= 3,
    };
  });
}

/** Lists the cylinders that S0001 may fill. */
export function fillableCylinders(bench: BenchServer): Promise<Values[]> {
  return run(
    bench,
    `select barcode, spec, self_weight as tare, round(fill_limit * 0.97, 1) as weight from cylinder
    where station_id = 1 and approval_status = 3 and cylinder_status = 0 and not black_list and next_inspection_date > now()
    order by md5(barcode) limit 35000`,
  );
}

export async function benchFillings(bench: BenchServer): Promise<Measurement[]> {
  const cylinders = await fillableCylinders(bench);
  const summary = await benchSummary(bench);
  const permits = await benchPermits(bench, cylinders.slice(0, 3000));
  return [...summary, await benchUpload(bench, cylinders.slice(3000)), ...permits];
}
