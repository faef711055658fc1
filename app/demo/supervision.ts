/** What regulators and stations have done in the demo. The first six stations are left unlocked and in no union. */
import { sql } from 'kysely';
import { compact, filter, map, max } from 'lodash-es';
import { dayOf, formatInstant, timeRangeOf } from '../../engine/schema/calendar.ts';
import { displayValue } from '../../engine/schema/field-types/index.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import { DAY } from '../../plugins/filling/sequence.ts';
import { correctNearbyFillings } from '../../plugins/filling/server/judge.ts';
import { decidePermit } from '../../plugins/filling/server/permit.ts';
import type { DemoCylinder } from './cylinders.ts';
import type { Station, Units } from './units.ts';
import type { Workshop } from './workshop.ts';

const REGULATOR = '市局监管员';
const STATUS_REASONS: Record<number, string> = { 7: '瓶体有凹陷，待检', 9: '用户退回', 10: '配送后未收回' };
const OPERATIONS: Record<number, string> = { 7: 'stop', 10: 'lose' };
const BLACKLISTED_FOR = {
  defect: '同批次气瓶焊缝不合格',
  altered: '护罩有重新焊接的痕迹',
  forgedTag: '标签与钢印不符',
  accident: '曾在火灾现场',
  other: '来源不明',
};

const daysAgo = ({ now }: Workshop, days: number): string =>
  formatInstant(new Date(now.getTime() - days * DAY));

/** Who set a cylinder's status, when and why. */
export function statusOf(workshop: Workshop, { row }: DemoCylinder): Values {
  const { cylinderStatus: status, recordTime } = row;
  const statusTime = max([String(recordTime), daysAgo(workshop, 25 + (Number(row.barcode.slice(-4)) % 200))]);
  return status === 0 ? {} : { statusTime, statusUser: REGULATOR, statusReason: STATUS_REASONS[status] };
}

function changesOf({ context }: Workshop, { row, station }: DemoCylinder): Values[] {
  const status = getOrThrow(getOrThrow(context.catalog.entities, 'cylinder').fields, 'cylinderStatus');
  const shown = String(displayValue(row.cylinderStatus, status));
  const operation = OPERATIONS[row.cylinderStatus];
  const byRegulator = {
    userName: REGULATOR,
    unitName: station.regulatorName,
    time: row.statusTime,
    reason: row.statusReason,
  };
  const byStation = { userName: station.operators[0], unitName: station.name, time: row.lastModifyTime };
  return compact([
    operation && {
      ...byRegulator,
      fieldTitle: status.title,
      before: '正常',
      after: shown,
      deed: operation === 'stop' ? '停用' : '标记流失',
      operation,
    },
    row.cylinderRemark && { ...byStation, fieldTitle: '备注', after: row.cylinderRemark, deed: '编辑' },
  ]).map((change) => ({ ...change, cylinderId: row.id }));
}

function valvesOf({ dice }: Workshop, { row, station, visits }: DemoCylinder): Values[] {
  const retaining = row.isInstalledPressureRetainingValue;
  const dates = [row.makeDate, ...map(visits, 'month').slice(-1)].map((month) => `${month}-01`);
  return (row.category === 2 && retaining !== 2 ? dates : []).map((fitDate, index) => ({
    cylinderId: row.id,
    cylinderBarcode: row.barcode,
    valveNo: `F${dice.digits(9)}`,
    model: 'QF-2',
    makerName: '浙江示范阀门有限公司',
    isRetaining: retaining === 1,
    fitDate,
    replaceDate: dates[index + 1],
    recordMan: station.operators[0],
  }));
}

/** The blacklist, the history, the transfers and the valves of cylinders that have been stored. */
export async function addPapers(
  workshop: Workshop,
  { stations }: Units,
  cylinders: DemoCylinder[],
): Promise<void> {
  const { add, dice } = workshop;
  const entries = cylinders
    .filter(({ row }, index) => row.blackList || index % 400 === 7)
    .map(({ row }) => {
      const [reasonType, reason] = dice.pick(Object.entries(BLACKLISTED_FOR));
      const ended = !row.blackList && {
        state: 'ended',
        cancelReason: '复检合格',
        cancelUser: REGULATOR,
        cancelTime: row.recordTime,
      };
      return {
        cylinderId: row.id,
        cylinderBarcode: row.barcode,
        reasonType,
        reason,
        operationName: REGULATOR,
        operationTime: row.recordTime,
        ...ended,
      };
    });
  await add('blacklisting', entries);
  await add(
    'cylinderChange',
    cylinders.flatMap((cylinder) => changesOf(workshop, cylinder)),
  );
  await add(
    'valve',
    cylinders.flatMap((cylinder) => valvesOf(workshop, cylinder)),
  );
  const transfers = cylinders
    .filter(({ kind }, index) => kind.category < 3 && index % 37 === 2)
    .map(({ row, station: { id, stationType } }) => ({
      cylinderId: row.id,
      stationId: dice.pick(stations.filter((other) => other.stationType === stationType && other.id !== id))
        .id,
      receiverId: id,
      cylinderBarcode: row.barcode,
      state: 'approved',
      applyTime: row.recordTime,
      auditUser: REGULATOR,
      auditTime: row.recordTime,
      time: row.recordTime,
    }));
  await add('transfer', transfers);
}

/** Some explanations in every state, and a few voided records in every category. */
async function handleFillings({ context, now }: Workshop): Promise<void> {
  const { db } = context;
  await sql`
    update filling set state = (array['explained', 'accepted', 'rejected'])[id % 9 + 1], explain_user = operator_name,
      explain_time = least(insert_time + interval '5 hours', now()), explanation = '当班人员操作疏忽，已召回气瓶并重新培训。'
    where verdicts <> '{}' and id % 9 < 3`.execute(db);
  await sql`
    update filling set audit_user = ${REGULATOR}, audit_time = least(explain_time + interval '1 day', now()),
      audit_opinion = case state when 'accepted' then '已核实整改' else '请补充召回记录' end
    where state in ('accepted', 'rejected')`.execute(db);
  const voided = await queryRows<{ cylinderBarcode: string; beginTime: Date }>(
    db,
    sql`
    update filling set state = 'voided', void_reason = '调试秤时产生的记录', void_user = ${REGULATOR}, void_time = insert_time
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
    update filling_check set state = 'voided', void_reason = '扫错了气瓶', void_user = ${REGULATOR}, void_time = insert_time
    where id in (select max(id) from filling_check where stage = 'after' and passed group by category)`.execute(
    db,
  );
  await correctNearbyFillings(
    context,
    voided.map((row) => ({ ...row, beginTime: formatInstant(row.beginTime) })),
  );
}

/** Asks for permits that are refused, and with the stricter rule locks a scale. */
async function tryUnfitCylinders({ context, now }: Workshop, stations: Station[]): Promise<void> {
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

export async function addSupervision(workshop: Workshop, { stations }: Units): Promise<void> {
  const { add } = workshop;
  const others = stations.slice(6);
  const set = { userName: REGULATOR, time: daysAgo(workshop, 30) };
  const placed = ({ id, divisionCode }: Station): Values => ({
    ...set,
    stationId: id,
    divisionCode,
    subject: `station ${id}`,
  });
  await add(
    'lockRule',
    others.slice(0, 6).flatMap((station) => [
      { ...placed(station), verdict: 'scrapped', response: 'lock' },
      { ...placed(station), verdict: 'noBeforeCheck', response: 'refuse' },
    ]),
  );
  await add(
    'fillingLimit',
    filter(others, { stationType: 3 })
      .slice(0, 3)
      .map((station) => ({
        ...placed(station),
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
      joinTime: daysAgo(workshop, 0),
      userName: REGULATOR,
      ...(index === 3 && { state: 'ended', leaveTime: daysAgo(workshop, 0) }),
    })),
  );
  await handleFillings(workshop);
  await tryUnfitCylinders(workshop, others);
}
