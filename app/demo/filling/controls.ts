/**
 * Lock rules, limits, unions, explanations and refused permits. The first six stations are left unlocked and in no
 * union.
 */
import { sql } from 'kysely';
import { filter, map } from 'lodash-es';
import { dayOf, formatInstant, timeRangeOf } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import { correctNearbyFillings } from '../../../plugins/filling/server/judge.ts';
import { decidePermit } from '../../../plugins/filling/server/permit.ts';
import { CITY_REGULATOR } from '../actions.ts';
import type { Station, Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { instantAgo } from '../past.ts';

/** Some explanations in every state, and a few voided records in every category. */
async function addExplanations({ context, now }: DemoContext): Promise<void> {
  const { db } = context;
  await sql`
    update filling set state = (array['explained', 'accepted', 'rejected'])[id % 9 + 1], explain_user = operator_name,
      explain_time = least(insert_time + interval '5 hours', now()), explanation = '当班人员操作疏忽，已召回气瓶并重新培训。'
    where verdicts <> '{}' and id % 9 < 3`.execute(db);
  await sql`
    update filling set audit_user = ${CITY_REGULATOR}, audit_time = least(explain_time + interval '1 day', now()),
      audit_opinion = case state when 'accepted' then '已核实整改' else '请补充召回记录' end
    where state in ('accepted', 'rejected')`.execute(db);
  const voided = await queryRows<{ cylinderBarcode: string; beginTime: Date }>(
    db,
    sql`
    update filling set state = 'voided', void_reason = '调试秤时产生的记录', void_user = ${CITY_REGULATOR}, void_time = insert_time
    where id in (
      select last.id from generate_series(1, 3) kind,
        lateral (select id from filling where category = kind and verdicts = '{}' and begin_time < ${timeRangeOf(dayOf(now)).from}
          order by id desc limit 3) last)
    returning cylinder_barcode as "cylinderBarcode", begin_time as "beginTime"`,
  );
  await sql`
    insert into filling_step (filling_id, step, text, user_name, time)
    select id, step, text, user_name, time from filling, lateral (values
      ('explain', explanation, explain_user, explain_time),
      (case state when 'accepted' then 'accept' else 'reject' end, audit_opinion, audit_user, audit_time),
      ('void', void_reason, void_user, void_time)) steps (step, text, user_name, time)
    where state <> 'recorded' and time is not null order by time`.execute(db);
  await sql`
    update filling_check set state = 'voided', void_reason = '扫错了气瓶', void_user = ${CITY_REGULATOR}, void_time = insert_time
    where id in (select max(id) from filling_check where stage = 'after' and passed group by category)`.execute(
    db,
  );
  await correctNearbyFillings(
    context,
    voided.map((row) => ({ ...row, beginTime: formatInstant(row.beginTime) })),
  );
}

/** Asks for permits that are refused, and with the stricter rule locks a scale. */
async function requestRefusedPermits({ context, now }: DemoContext, stations: Station[]): Promise<void> {
  const unfit = await queryRows<{ barcode: string; stationId: number }>(
    context.db,
    sql`
    select distinct on (station_id) barcode, station_id as "stationId" from cylinder
    where cylinder_status = 2 and station_id in (${sql.join(map(stations, 'id'))}) order by station_id, id`,
  );
  for (const [index, request] of unfit.entries())
    await decidePermit(
      { ...context, now: new Date(now.getTime() - (index + 1) * 7 * 3_600_000) },
      { ...request, deviceNumber: '02' },
    );
}

export async function addControls(demo: DemoContext, { stations }: Units): Promise<void> {
  const { add } = demo;
  const others = stations.slice(6);
  const set = { userName: CITY_REGULATOR, time: instantAgo(demo, 30) };
  const forStation = ({ id, divisionCode }: Station): Values => ({
    ...set,
    stationId: id,
    divisionCode,
    subject: `station ${id}`,
  });
  await add(
    'lockRule',
    others.slice(0, 6).flatMap((station) => [
      { ...forStation(station), verdict: 'scrapped', response: 'lock' },
      { ...forStation(station), verdict: 'noBeforeCheck', response: 'refuse' },
    ]),
  );
  await add(
    'fillingLimit',
    filter(others, { stationType: 3 })
      .slice(0, 3)
      .map((station) => ({
        ...forStation(station),
        subject: `station ${station.id} 3`,
        category: 3,
        timesADay: 4,
      })),
  );
  const members = filter(others, { stationType: 1 }).slice(0, 4);
  await add(
    'unionMember',
    members.map(({ id }, index) => ({
      unionName: '示范液化气充装联盟',
      stationId: id,
      joinTime: instantAgo(demo, 0),
      userName: CITY_REGULATOR,
      ...(index === 3 && { state: 'ended', leaveTime: instantAgo(demo, 0) }),
    })),
  );
  await addExplanations(demo);
  await requestRefusedPermits(demo, others);
}
