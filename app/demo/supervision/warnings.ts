/**
 * The scan's warnings about the demo's forged records, the regulator's decisions on them, and problems in every state.
 */
import { sql } from 'kysely';
import { dayOf, formatInstant } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import { scanJob } from '../../../plugins/warnings/server/scan.ts';
import { actAs, CITY_REGULATOR } from '../actions.ts';
import type { Station, Unit, Units } from '../archive/units.ts';
import { DAY, type DemoContext } from '../context.ts';
import { atTimeZoneSql } from '../../../engine/schema/time-zone.ts';

const TERM_DAYS = 15;

const PROBLEMS = [
  {
    source: 'check',
    title: '充装间可燃气体报警器失效',
    remedy: '已更换探头，并经检定合格。',
    severity: 'serious',
  },
  { source: 'check', title: '实瓶区与空瓶区没有分开', remedy: '已划线分区，并设置标识。' },
  { source: 'audit', title: '充装秤超过检定有效期', remedy: '各台秤均已送检，证书见附件。' },
  { source: 'complaint', title: '配送的气瓶没有充装标签', remedy: '已召回补贴，并加强出站复核。' },
  {
    source: 'check',
    title: '报废气瓶未消除使用功能',
    remedy: '已全部送检验机构压扁处理。',
    severity: 'serious',
  },
  { source: 'other', title: '本年度没有开展应急演练', remedy: '已组织演练，记录见附件。' },
  { source: 'audit', title: '充装人员证件过期', remedy: '已调离岗位，并安排复审。' },
];

/** How many days ago each was found, and after how many it was rectified. */
const TIMELINES = [
  { state: 'closed', age: 120, took: 6 },
  { state: 'closed', age: 75, took: 22 },
  { state: 'cancelled', age: 60 },
  { state: 'closed', age: 50, took: 11 },
  { state: 'rectifying', age: 28 },
  { state: 'reported', age: 12, took: 9 },
  { state: 'rectifying', age: 4 },
  { state: 'closed', age: 33, took: 4 },
];

/** The decisions on the oldest warnings, in order. The other warnings stay open. */
const DECISIONS: [string, Values][] = [
  ['file', {}],
  ['dismiss', { opinion: '已到现场核对，是调试设备时产生的记录。' }],
  ['confirm', { opinion: '已调取监控，情况属实。' }],
  ['file', {}],
  ['confirm', { opinion: '已约谈负责人，对方承认记录不实。' }],
];

async function addProblems({ add, random, now, picture }: DemoContext, stations: Station[]): Promise<void> {
  const [photo, paper] = [await picture('site'), await picture('paper')];
  const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY);
  const problems = [...TIMELINES, ...TIMELINES, ...TIMELINES].map(({ state, age: usualAge, took }, index) => {
    const { remedy, ...fault } = PROBLEMS[index % PROBLEMS.length] as (typeof PROBLEMS)[number];
    const station = stations[index % 3 === 0 ? index % 4 : random.between(0, stations.length - 1)] as Station;
    const age = usualAge + random.next() * 3;
    const reviewed = (reviewOpinion: string): Values => ({
      reviewOpinion,
      reviewUser: CITY_REGULATOR,
      reviewTime: formatInstant(daysAgo(age - (took ?? 0) - 2)),
    });
    return {
      ...fault,
      state,
      stationId: station.id,
      divisionCode: station.divisionCode,
      description: `${fault.title}，请在期限内整改并提交材料。`,
      photos: [photo],
      foundUser: CITY_REGULATOR,
      time: formatInstant(daysAgo(age)),
      deadline: dayOf(daysAgo(age - TERM_DAYS)),
      ...(took && {
        remedy,
        remedyFiles: [paper],
        remedyUser: station.operators[0],
        remedyTime: formatInstant(daysAgo(age - took)),
      }),
      ...(state === 'closed' && reviewed('现场复查合格。')),
      ...(state === 'cancelled' && reviewed('重复登记。')),
    };
  });
  await add(
    'problem',
    problems.sort((a, b) => a.time.localeCompare(b.time)),
  );
}

export async function addWarnings(demo: DemoContext, { stations, regulators }: Units): Promise<void> {
  const { context, now } = demo;
  // The first two stations are the demo's own, and have no problems.
  await addProblems(demo, stations.slice(2));
  await scanJob.run(context);
  // The times are set as if a scan had run at the end of each week.
  await sql`
    update warning set time = least(time, (week + 7 + time '00:20') ${sql.raw(atTimeZoneSql())})`.execute(
    context.db,
  );
  const oldest = await queryRows<{ id: number; time: Date }>(
    context.db,
    sql`select id, time from warning order by time, id limit ${DECISIONS.length}`,
  );
  for (const [index, { id, time }] of oldest.entries()) {
    const [action, form] = DECISIONS[index] as [string, Values];
    const then = new Date(Math.min(now.getTime(), time.getTime() + 1.4 * DAY));
    const regulator = actAs(
      { ...demo, context: { ...context, now: then } },
      regulators[0] as Unit,
      'regulator',
    );
    await regulator('DataAnalysis/AiWarning', action, { ...form, id });
  }
}
