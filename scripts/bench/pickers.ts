/** Measures the picker of user units, whose scope and notes need joins, as their table grows to 100,000 rows. */
import assert from 'node:assert/strict';
import { sql } from 'kysely';
import type { PickerPage } from '../../engine/schema/picker-protocol.ts';
import { withParams } from '../../engine/schema/url.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import type { BenchServer } from './bench-server.ts';
import { formatTiming, interleave, type Measurement, type Timing } from './measure.ts';

const [FEW, MANY] = [100, 100_000];
const TARGETS = { open: 1.5, search: 0.5 };
const URL = '/api/samr/DropDown/cylinderdepartment';

/** Only the last row has these, so each search reads the whole table. */
const LAST_NAME = '重庆长安银行押运队';
const SEARCHES = { text: '长安银行', initials: 'cqcayh' };

function compare(measure: string, ours: Timing, baseline: Timing, target: number): Measurement {
  const ratio = ours.median / baseline.median;
  return {
    measure,
    ours: `${formatTiming(ours)}, ${ratio.toFixed(2)} times`,
    baseline: formatTiming(baseline),
    target: `${target} times`,
    isMet: ratio <= target,
  };
}

export async function benchPickers({ runtime, call }: BenchServer): Promise<Measurement[]> {
  const db = runtime.database.sql;
  const [demo] = await queryRows<{ count: number; lastId: number }>(
    db,
    sql`select count(*), coalesce(max(id), 0) as "lastId" from department`,
  );
  const { count: existing = 0, lastId = 0 } = demo ?? {};
  const few = Math.max(FEW, existing);
  const addRows = async (from: number, to: number): Promise<void> => {
    await sql`insert into department (name, division_code, needs_review)
      select case when n = ${MANY} then ${LAST_NAME} else '北京' || chr(20000 + n % 9973) || chr(30000 + n % 7919) || '运输有限公司' end,
        '110105', false
      from generate_series(${from}::integer + 1, ${to}::integer) n`.execute(db);
    await sql`vacuum analyze department`.execute(db);
  };
  const read = (Search?: string): Promise<PickerPage> =>
    call('city', withParams(URL, { PageIndex: 1, Search }));
  const timeOpening = async (): Promise<Timing> =>
    (await interleave(101, { open: async () => assert.ok((await read()).hasMore) }, { warmUps: 300 })).open;
  const searching = (text: string) => async (): Promise<void> =>
    assert.equal((await read(text)).list.at(-1)?.name, LAST_NAME);

  await addRows(existing, few);
  const small = await timeOpening();
  await addRows(few, MANY);
  const large = await timeOpening();
  const { all, text, initials } = await interleave(
    7,
    { all: () => call('city', URL), text: searching(SEARCHES.text), initials: searching(SEARCHES.initials) },
    { warmUps: 1 },
  );
  await sql`delete from department where id > ${lastId}`.execute(db);
  return [
    compare(`Opening a picker over ${MANY} rows, against ${few}`, large, small, TARGETS.open),
    compare('Searching it by text, against reading all options', text, all, TARGETS.search),
    compare('Searching it by pinyin initials, against reading all options', initials, all, TARGETS.search),
  ];
}
