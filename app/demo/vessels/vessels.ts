/** The demo's tank trucks, tube trailers and tank containers, with their crews, inspections and loadings. */
import { sql } from 'kysely';
import { filter, find, map, round, times } from 'lodash-es';
import { dayOf, formatInstant, monthOf, shiftDay, shiftMonth } from '../../../engine/schema/calendar.ts';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { createDraft, throwIfProblems } from '../../../engine/server/write/draft.ts';
import { runAfterSave, saveDrafts } from '../../../engine/server/write/save.ts';
import { defaultsOf } from '../../../engine/server/write/defaults.ts';
import { applySaveRules } from '../../../engine/server/write/validate.ts';
import { STATUS } from '../../../plugins/archive/codes.ts';
import { getProvinceAbbreviation } from '../../../plugins/china/provinces.ts';
import type { Station, Unit, Units } from '../archive/units.ts';
import type { CityContext, DemoContext } from '../context.ts';
import { earlierToday } from '../filling/today.ts';
import { CHINA_OFFSET } from '../../../plugins/china/time-zone.ts';

/**
 * An ambiguous list, as an earlier release could store it. 天然气 matches two media, so it becomes a data issue for a
 * regulator.
 */
const UNCLEAR_MEDIA = '液化石油气、天然气';

const MODELS = [
  {
    kind: 'tankTruck',
    medium: '液化石油气',
    volume: 58,
    workingPressure: 1.61,
    selfWeight: 22_500,
    fillLimit: 24_300,
  },
  {
    kind: 'tubeTrailer',
    medium: '压缩天然气',
    volume: 24,
    workingPressure: 20,
    selfWeight: 38_000,
    fillLimit: null,
  },
  {
    kind: 'tankContainer',
    medium: '液化天然气',
    volume: 45,
    workingPressure: 0.7,
    selfWeight: 19_800,
    fillLimit: 17_200,
  },
];
const VESSELS = 18;
const LOADED_TODAY = 2;

/** Saves rows by their entity's own rule, many at a time. */
async function saveWithRules({ context }: DemoContext, name: string, rows: Values[]): Promise<Row[]> {
  const writing = { ...context, entity: getOrThrow(context.catalog.entities, name) };
  const drafts = rows.map((row) => createDraft({ ...defaultsOf(writing.entity, writing), ...row }));
  await applySaveRules(writing, drafts);
  throwIfProblems(
    writing,
    'invalid',
    drafts.flatMap(({ problems }) => problems),
  );
  await saveDrafts(writing, drafts);
  await runAfterSave(writing, drafts);
  return map(drafts, 'values') as Row[];
}

function generateLoading({ random, now }: DemoContext, vessel: Row, station: Station): Values {
  const share = random.chance(0.06) ? 1.03 : 0.93 + random.next() * 0.05;
  const [tare, limit] = [Number(vessel.selfWeight), Number(vessel.fillLimit)];
  return {
    ...(limit
      ? { beginWeight: tare, endWeight: round(tare + limit * share, -1) }
      : {
          fillingPressure: round(Number(vessel.workingPressure) * share, 1),
          fillingWeight: random.between(380, 440) * 10,
        }),
    vesselCode: random.chance(0.03) ? `2200${random.digits(13)}` : vessel.vesselCode,
    stationId: station.id,
    mediumName: find(MODELS, { kind: String(vessel.kind) })?.medium,
    beginTime: `${shiftDay(dayOf(now), { days: -random.between(1, 120) })}T${random.between(10, 16)}:${random.between(10, 59)}:00${CHINA_OFFSET}`,
    operatorName: random.pick(station.operators),
    driverName: random.person(),
    escortName: random.person(),
  };
}

export async function addVessels(
  demo: CityContext,
  { departments, institutions, stations }: Units,
): Promise<void> {
  const { add, random, now, ruleBook, picture } = demo;
  const [day, month] = [
    (days: number): string => shiftDay(dayOf(now), { days }),
    (months: number): string => shiftMonth(monthOf(now), months),
  ];
  const owners = departments.filter((_, index) => index === 0 || index % 3 === 2);
  const vessels = await saveWithRules(
    demo,
    'vessel',
    times(VESSELS, (index) => {
      const { medium, ...model } = MODELS[index % MODELS.length] as (typeof MODELS)[number];
      const { id, divisionCode } = owners[index % owners.length] as Unit;
      return {
        ...model,
        vesselCode: `2210${divisionCode}${String(index + 1).padStart(7, '0')}`,
        plateNum: `${getProvinceAbbreviation(divisionCode)}A${random.digits(4)}挂`,
        departmentId: id,
        institutionId: institutions[0]?.id,
        mediumId: find(ruleBook.kinds, { mediumName: medium })?.mediumId,
        makerName: '湖北示范特种装备有限公司',
        serialNumber: `R${random.digits(7)}`,
        makeDate: month(-random.between(30, 100)),
        lastPeriodicDate: month(-24),
        status: [STATUS.stopped, STATUS.scrapped][VESSELS - 1 - index] ?? STATUS.normal,
      };
    }),
  );
  const documents = [await picture('paper')];
  await saveWithRules(
    demo,
    'vesselInspection',
    filter(vessels, { status: STATUS.normal }).map(({ vesselCode, institutionId }, index) => ({
      vesselCode,
      institutionId,
      documents,
      result: 1,
      reportCode: `RQ${random.digits(8)}`,
      inspectionType: index % 4 === 0 ? 'periodic' : 'annual',
      inspectionDay: `${month(-([5, 6, 7, 10, 8, 14][index % 6] ?? 1))}-15`,
    })),
  );
  // The history is cleared, so that the inspections count as having been there from the start.
  await sql`delete from vessel_past`.execute(demo.context.db);

  const licensed = stations.slice(0, 5);
  const licences = await add(
    'vesselLicence',
    licensed.map(({ id }, index) => ({
      stationId: id,
      licenceNo: `TS92${random.digits(5)}`,
      medium:
        index === 3
          ? '液化石油气、压缩天然气'
          : index === 4
            ? UNCLEAR_MEDIA
            : '液化石油气、压缩天然气、液化天然气',
      signDate: day(-900),
      expiry: day([560, 400, 700, 20, -20][index] ?? 0),
    })),
  );
  await add('dataIssue', [
    {
      stationId: licensed[4]?.id ?? null,
      divisionCode: licensed[4]?.divisionCode ?? '',
      problem: '许可充装介质中有无法确认的名称，请重新选择',
      entity: 'vesselLicence',
      recordId: licences[4]?.id ?? 0,
      recordLabel: licences[4]?.licenceNo ?? '',
      detail: UNCLEAR_MEDIA,
      time: formatInstant(now),
    },
  ]);
  const loadings = times(120, () =>
    generateLoading(demo, random.pick(vessels.slice(0, -1)), random.pick(licensed)),
  ).map((loading, index) =>
    index < LOADED_TODAY
      ? { ...loading, beginTime: formatInstant(new Date(earlierToday(now, 100 + index * 60))) }
      : loading,
  );
  await saveWithRules(
    demo,
    'vesselCheck',
    loadings
      .filter(() => random.chance(0.94))
      .flatMap(({ vesselCode, stationId, operatorName, beginTime }) =>
        Object.entries({ before: -20, after: 90 }).map(([stage, minutes]) => ({
          vesselCode,
          stationId,
          operatorName,
          stage,
          passed: true,
          papers: true,
          fittings: true,
          tightness: true,
          time: formatInstant(new Date(Date.parse(String(beginTime)) + minutes * 60_000)),
        })),
      )
      .filter(({ time }) => time <= formatInstant(now)),
  );
  const [voided] = await saveWithRules(demo, 'vesselFilling', loadings);
  for (const table of ['vessel_filling', 'vessel_check'])
    await sql`
      update ${sql.id(table)} set state = 'voided', void_reason = '设备代码录错', void_user = '区局监管员', void_time = insert_time
      where id = ${table === 'vessel_filling' ? voided?.id : sql`(select min(id) from vessel_check where stage = 'after')`}`.execute(
      demo.context.db,
    );
  await add(
    'vesselCrew',
    owners.flatMap(({ id }) =>
      ['driver', 'escort', 'driver'].map((duty) => ({
        departmentId: id,
        duty,
        name: random.person(),
        phone: `100${random.digits(8)}`,
        certificateNo: `C${random.digits(14)}`,
        expiry: day(random.between(-60, 700)),
      })),
    ),
  );
}
