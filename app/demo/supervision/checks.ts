/** The city's checklists, and the checks, self-inspections and annual reports that follow from them. */
import { find, map, range, uniqBy } from 'lodash-es';
import type { Row, Values } from '../../../engine/schema/json.ts';
import {
  CONFORMS,
  FAILS,
  type Item,
  parseItems,
  summarizeAnswers,
} from '../../../plugins/supervision/checklist.ts';
import { FREQUENCIES, type Frequency, periodOf } from '../../../plugins/supervision/period.ts';
import { openSelfInspections } from '../../../plugins/supervision/server/self-inspections.ts';
import { actAs } from '../actions.ts';
import type { Station, Unit, Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { dayAgo, daysEarlier, instantAgo } from '../past.ts';
import CHECKLISTS from './checklists.json';

type Checklist = Row & { name: string; items: Item[] };

/** Which station, how many days ago, which item failed, and what has happened since, a day apart. */
const CHECKS = [
  { station: 0, age: 80, fails: 4, steps: ['record', 'order', 'report', 'return', 'report', 'accept'] },
  { station: 1, age: 40, steps: ['record', 'complete'] },
  { station: 7, age: 25, fails: 3, steps: ['record', 'order'] },
  { station: 2, age: 6, fails: 1, steps: ['record', 'order', 'report'] },
  { station: 0, age: 3, fails: 5, steps: ['record', 'order'] },
  { station: 4, age: 0, steps: [] },
];

const ANNUAL_AUDITS = [
  { station: 1, decision: { action: 'approve', auditOpinion: '材料齐全' } },
  { station: 2, decision: { action: 'reject', auditOpinion: '缺少作业人员证书' } },
  { station: 3, decision: { action: 'withdraw' } },
  { station: 4 },
];

/** How many days of each kind of self-inspection the demo looks back on. */
const LOOK_BACK: Record<Frequency, number> = { daily: 7, weekly: 21, monthly: 31 };

const answered = (items: Item[], fails?: number): Item[] =>
  items.map(({ name }, index) => ({ name, value: index === fails ? FAILS : CONFORMS }));

/** Generates a station's self-inspection for a past period. Most were done on time. */
function generateOutcome(
  { random }: DemoContext,
  { lapseRate, operators }: Station,
  items: Item[],
  periodEnd: string,
): Values {
  if (random.chance(lapseRate)) return {};
  const fails = random.chance(0.05) ? random.between(0, items.length - 1) : undefined;
  return {
    ...summarizeAnswers(items, answered(items, fails)),
    state: 'done',
    remedy: fails === undefined ? null : '已当场处理并复查',
    userName: random.pick(operators),
    time: `${periodEnd}T0${random.between(8, 9)}:${random.between(10, 59)}:00+08:00`,
  };
}

async function addSelfInspections(
  demo: DemoContext,
  stations: Station[],
  checklists: Checklist[],
): Promise<void> {
  const today = dayAgo(demo, 0);
  const rows: Values[] = FREQUENCIES.flatMap((frequency) => {
    const { id, name, items } = find(checklists, { purpose: frequency }) as Checklist;
    const periods = range(LOOK_BACK[frequency], 0).map((age) => periodOf(frequency, dayAgo(demo, age)));
    return uniqBy(periods, 'periodStart')
      .filter(({ periodEnd }) => periodEnd < today)
      .flatMap((period) =>
        stations.map((station) => ({
          ...period,
          frequency,
          stationId: station.id,
          checklistId: id,
          checklistName: name,
          items,
          ...generateOutcome(demo, station, items, period.periodEnd),
        })),
      );
  });
  const [excused, , late] = rows.filter(({ state }) => !state).slice(-3);
  const time = instantAgo(demo, 0);
  Object.assign(excused ?? {}, { state: 'excused', excuse: '停业检修', userName: '市局监管员', time });
  const items = (late?.items ?? []) as Item[];
  Object.assign(late ?? {}, {
    ...summarizeAnswers(items, answered(items)),
    state: 'done',
    userName: '档案员',
    time,
  });
  await demo.add('selfInspection', rows);
  await openSelfInspections(demo.context);
}

export async function addChecks(demo: DemoContext, { regulators, stations }: Units): Promise<void> {
  const city = regulators[0] as Unit;
  const checklists = await demo.add(
    'checklist',
    CHECKLISTS.map(({ items, ...checklist }) => ({
      ...checklist,
      lines: items.join('\n'),
      items: parseItems(items.join('\n')),
      itemCount: items.length,
      divisionCode: city.divisionCode,
      publishUnit: city.name,
      publishTime: instantAgo(demo, 120),
    })),
  );
  await addSelfInspections(demo, stations, checklists);

  const { id: checklistId, items } = checklists[0] as Checklist;
  const picture = await demo.picture('site');
  for (const { station: position, age, fails, steps } of CHECKS) {
    const station = stations[position] as Station;
    const deadline = dayAgo(demo, age - 15);
    const forms: Record<string, Values> = {
      record: { items: answered(items, fails), photos: [picture] },
      order: { deadline, requirement: '限期改正不符合项，并提交整改后的照片' },
      report: { remedy: '已按要求改正，并对相关人员进行了培训', remedyDocuments: [picture] },
      return: { deadline, opinion: '照片看不清检定标签，请重新提交' },
      accept: { opinion: '现场复查合格' },
    };
    const { id } = await actAs(daysEarlier(demo, age), city, 'regulator')('Regulatory/CheckInfo', 'add', {
      stationId: station.id,
      checklistId,
      inspectors: map(range(2), () => demo.random.person()).join('、'),
    });
    for (const [days, step] of steps.entries()) {
      const then = daysEarlier(demo, age - days);
      const actor = step === 'report' ? actAs(then, station, 'station') : actAs(then, city, 'regulator');
      await actor('Regulatory/CheckInfo', step, { id, ...forms[step] });
    }
  }
}

export async function addAnnualAudits(demo: DemoContext, { regulators, stations }: Units): Promise<void> {
  const page = 'Regulatory/AnnualAudit';
  for (const { station, decision } of ANNUAL_AUDITS) {
    const staffCount = demo.random.between(8, 30);
    const applicant = actAs(demo, stations[station] as Station, 'station');
    const { id } = await applicant(page, 'add', {
      year: Number(dayAgo(demo, 30).slice(0, 4)),
      staffCount,
      certifiedCount: staffCount - (decision?.action === 'reject' ? 3 : 0),
      accidentCount: 0,
      summary: '全年按许可范围充装，设备按期检定，组织应急演练两次。',
      documents: [await demo.picture('paper')],
    });
    if (decision?.action === 'withdraw') await applicant(page, 'withdraw', { id });
    else if (decision)
      await actAs(demo, regulators[0] as Unit, 'regulator')(page, decision.action, {
        id,
        auditOpinion: decision.auditOpinion,
      });
  }
}
