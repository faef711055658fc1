/** Complaints in every state, filed as the public files them and handled through the page's own actions. */
import { sql } from 'kysely';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { publicCaller } from '../../../engine/schema/caller.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import { findStoredRows } from '../../../engine/server/write/related-rows.ts';
import { COMPLAINTS_PAGE } from '../../../plugins/complaints/protocol.ts';
import { fileComplaint } from '../../../plugins/complaints/server/file-complaint.ts';
import { hashReceipt } from '../../../plugins/complaints/server/receipts.ts';
import { actAs } from '../actions.ts';
import type { Station, Unit, Units } from '../archive/units.ts';
import { DAY, type DemoContext } from '../context.ts';
import { withoutScope } from '../../../engine/schema/access.ts';

interface Case {
  /** In days. */
  age: number;
  /** The station's index. It is absent for a cylinder that nobody has registered. */
  station?: number;
  kind: string;
  content: string;
  /** The actions that followed, a day apart. */
  steps: Record<string, Values>;
}

const ASSIGNED = { accept: {}, assign: { instruction: '请上门核实，并书面反馈' } };

const CASES: Case[] = [
  {
    age: 45,
    station: 0,
    kind: 'damage',
    content: '换气后瓶阀处有气味，抹肥皂水会冒泡。',
    steps: {
      ...ASSIGNED,
      report: { report: '已上门换瓶，原瓶的密封圈老化，已送检。' },
      answer: { answer: '经核查属实。充装单位已为您换瓶，我局已责令其排查同批气瓶。' },
    },
  },
  {
    age: 30,
    station: 1,
    kind: 'service',
    content: '小区的管道天然气涨价了。',
    steps: { decline: { answer: '管道燃气不属于气瓶安全监管，请拨打 12345。' } },
  },
  {
    age: 12,
    station: 1,
    kind: 'quantity',
    content: '这瓶气比往常少用了十来天，怀疑分量不足。',
    steps: ASSIGNED,
  },
  {
    age: 6,
    station: 0,
    kind: 'service',
    content: '退瓶时不退押金。',
    steps: { ...ASSIGNED, report: { report: '已联系用户，押金当日退还。' } },
  },
  { age: 3, station: 0, kind: 'label', content: '瓶身钢印与扫码显示的出厂编号不一样。', steps: ASSIGNED },
  { age: 2, station: 2, kind: 'damage', content: '送来的气瓶底座锈蚀严重，立不稳。', steps: { accept: {} } },
  { age: 1, kind: 'label', content: '流动送气车送来的钢瓶，扫码查不到档案。', steps: {} },
  { age: 0.2, station: 0, kind: 'overdue', content: '护罩上的检验标志看起来已经过期。', steps: {} },
];

export async function addComplaints(demo: DemoContext, { regulators, stations }: Units): Promise<void> {
  const { context, random, now } = demo;
  const daysAgo = (days: number): DemoContext => ({
    ...demo,
    context: { ...context, now: new Date(now.getTime() - days * DAY) },
  });
  for (const [index, { age, station, kind, content, steps }] of CASES.entries()) {
    // A tiny demo may have no cylinder of that station's.
    const [cylinder] = await queryRows<{ barcode: string; stationId: number }>(
      context.db,
      sql`
      select barcode, station_id as "stationId" from cylinder
      where station_id = ${stations[station ?? -1]?.id ?? 0} and approval_status = 3 order by id offset ${index} limit 1`,
    );
    const receipt = await fileComplaint(
      { ...daysAgo(age).context, caller: publicCaller },
      {
        cylinderBarcode: cylinder?.barcode ?? random.digits(12),
        kind,
        content,
        phone: `100${random.digits(8)}`,
      },
    );
    const [{ id }] = (await findStoredRows(
      withoutScope(context, 'the demo files complaints as the public'),
      'complaint',
      'receiptHash',
      [hashReceipt(receipt)],
    )) as Row[] as [Row];
    const handler = stations[cylinder ? (station ?? 0) : 0] as Station;
    for (const [step, [action, form]] of Object.entries(steps).entries()) {
      const then = daysAgo(age - step - 1);
      const act =
        action === 'report'
          ? actAs(then, handler, 'station')
          : actAs(then, regulators[0] as Unit, 'regulator');
      const order = { handlerId: handler.id, dueDay: shiftDay(dayOf(then.context.now), { days: 5 }) };
      await act(COMPLAINTS_PAGE, action, { id, ...form, ...(action === 'assign' && order) });
    }
  }
}
