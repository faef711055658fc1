/** The city's checklists, and the checks, self-inspections and yearly returns that follow from them. */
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
import { actorAt } from '../actors.ts';
import type { Station, Unit, Units } from '../units.ts';
import type { Workshop } from '../workshop.ts';
import CHECKLISTS from './checklists.json';
import { back, dayAgo, instantAgo } from './past.ts';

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

const RETURNS = [
  { station: 1, decision: { action: 'approve', auditOpinion: '材料齐全' } },
  { station: 2, decision: { action: 'reject', auditOpinion: '缺少作业人员证书' } },
  { station: 3, decision: { action: 'withdraw' } },
  { station: 4 },
];

/** How many days of each kind of self-inspection the demo looks back on. */
const LOOK_BACK: Record<Frequency, number> = { daily: 7, weekly: 21, monthly: 31 };

const answered = (items: Item[], fails?: number): Item[] =>
  items.map(({ name }, index) => ({ name, value: index === fails ? FAILS : CONFORMS }));

/** What a station made of a period that is over: most did it in time. */
function outcomeOf(
  { dice }: Workshop,
  { laxity, operators }: Station,
  items: Item[],
  periodEnd: string,
): Values {
  if (dice.chance(laxity)) return {};
  const fails = dice.chance(0.05) ? dice.between(0, items.length - 1) : undefined;
  return {
    ...summarizeAnswers(items, answered(items, fails)),
    state: 'done',
    remedy: fails === undefined ? null : '已当场处理并复查',
    userName: dice.pick(operators),
    time: `${periodEnd}T0${dice.between(8, 9)}:${dice.between(10, 59)}:00+08:00`,
  };
}

async function addSelfInspections(
  workshop: Workshop,
  stations: Station[],
  checklists: Checklist[],
): Promise<void> {
  const today = dayAgo(workshop, 0);
  const rows: Values[] = FREQUENCIES.flatMap((frequency) => {
    const { id, name, items } = find(checklists, { purpose: frequency }) as Checklist;
    const periods = range(LOOK_BACK[frequency], 0).map((age) => periodOf(frequency, dayAgo(workshop, age)));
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
          ...outcomeOf(workshop, station, items, period.periodEnd),
        })),
      );
  });
  const [excused, , late] = rows.filter(({ state }) => !state).slice(-3);
  const time = instantAgo(workshop, 0);
  Object.assign(excused ?? {}, { state: 'excused', excuse: '停业检修', userName: '市局监管员', time });
  const items = (late?.items ?? []) as Item[];
  Object.assign(late ?? {}, {
    ...summarizeAnswers(items, answered(items)),
    state: 'done',
    userName: '档案员',
    time,
  });
  await workshop.add('selfInspection', rows);
  await openSelfInspections(workshop.context);
}

export async function addChecks(workshop: Workshop, { regulators, stations }: Units): Promise<void> {
  const city = regulators[0] as Unit;
  const checklists = await workshop.add(
    'checklist',
    CHECKLISTS.map(({ items, ...checklist }) => ({
      ...checklist,
      lines: items.join('\n'),
      items: parseItems(items.join('\n')),
      itemCount: items.length,
      divisionCode: city.divisionCode,
      publishUnit: city.name,
      publishTime: instantAgo(workshop, 120),
    })),
  );
  await addSelfInspections(workshop, stations, checklists);

  const { id: checklistId, items } = checklists[0] as Checklist;
  const picture = await workshop.picture('site');
  for (const { station: place, age, fails, steps } of CHECKS) {
    const station = stations[place] as Station;
    const deadline = dayAgo(workshop, age - 15);
    const forms: Record<string, Values> = {
      record: { items: answered(items, fails), photos: [picture] },
      order: { deadline, requirement: '限期改正不符合项，并提交整改后的照片' },
      report: { remedy: '已按要求改正，并对相关人员进行了培训', remedyDocuments: [picture] },
      return: { deadline, opinion: '照片看不清检定标签，请重新提交' },
      accept: { opinion: '现场复查合格' },
    };
    const { id } = await actorAt(back(workshop, age), city, 'regulator')('Regulatory/CheckInfo', 'add', {
      stationId: station.id,
      checklistId,
      inspectors: map(range(2), () => workshop.dice.person()).join('、'),
    });
    for (const [days, step] of steps.entries()) {
      const then = back(workshop, age - days);
      const actor = step === 'report' ? actorAt(then, station, 'station') : actorAt(then, city, 'regulator');
      await actor('Regulatory/CheckInfo', step, { id, ...forms[step] });
    }
  }
}

export async function addAnnualAudits(workshop: Workshop, { regulators, stations }: Units): Promise<void> {
  const page = 'Regulatory/AnnualAudit';
  for (const { station, decision } of RETURNS) {
    const staffCount = workshop.dice.between(8, 30);
    const applicant = actorAt(workshop, stations[station] as Station, 'station');
    const { id } = await applicant(page, 'add', {
      year: Number(dayAgo(workshop, 30).slice(0, 4)),
      staffCount,
      certifiedCount: staffCount - (decision?.action === 'reject' ? 3 : 0),
      accidentCount: 0,
      summary: '全年按许可范围充装，设备按期检定，组织应急演练两次。',
      documents: [await workshop.picture('paper')],
    });
    if (decision?.action === 'withdraw') await applicant(page, 'withdraw', { id });
    else if (decision)
      await actorAt(workshop, regulators[0] as Unit, 'regulator')(page, decision.action, {
        id,
        auditOpinion: decision.auditOpinion,
      });
  }
}
