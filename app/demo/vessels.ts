/** The demo's tank trucks, tube trailers and tank containers, with their crews, inspections and loadings. */
import { sql } from 'kysely';
import { filter, find, map, round, times } from 'lodash-es';
import { dayOf, formatInstant, monthOf, shiftDay, shiftMonth, ZONE } from '../../engine/schema/calendar.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Row, Values } from '../../engine/schema/json.ts';
import { createDraft } from '../../engine/server/write/draft.ts';
import { runAfterSave, saveDrafts } from '../../engine/server/write/save.ts';
import { defaultsOf } from '../../engine/server/write/statements.ts';
import { throwIfProblems } from '../../engine/server/write/validate-form.ts';
import { applySaveRules } from '../../engine/server/write/validate.ts';
import { STATUS } from '../../plugins/archive/codes.ts';
import { getProvinceAbbreviation } from '../../plugins/china/provinces.ts';
import { earlierToday } from './today.ts';
import type { Station, Unit, Units } from './units.ts';
import type { Workshop } from './workshop.ts';

/** As an earlier release stored them. 天然气 covers both of its kinds, and is listed for a regulator. */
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
async function enter({ context }: Workshop, name: string, rows: Values[]): Promise<Row[]> {
  const writing = { ...context, entity: getOrThrow(context.catalog.entities, name) };
  const drafts = rows.map((row) => createDraft({ ...defaultsOf(writing.entity), ...row }));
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

function loadingOf({ dice, now }: Workshop, vessel: Row, station: Station): Values {
  const share = dice.chance(0.06) ? 1.03 : 0.93 + dice.next() * 0.05;
  const [tare, limit] = [Number(vessel.selfWeight), Number(vessel.fillLimit)];
  return {
    ...(limit
      ? { beginWeight: tare, endWeight: round(tare + limit * share, -1) }
      : {
          fillingPressure: round(Number(vessel.workingPressure) * share, 1),
          fillingWeight: dice.between(380, 440) * 10,
        }),
    vesselCode: dice.chance(0.03) ? `2200${dice.digits(13)}` : vessel.vesselCode,
    stationId: station.id,
    mediumName: find(MODELS, { kind: String(vessel.kind) })?.medium,
    beginTime: `${shiftDay(dayOf(now), { days: -dice.between(1, 120) })}T${dice.between(10, 16)}:${dice.between(10, 59)}:00${ZONE}`,
    operatorName: dice.pick(station.operators),
    driverName: dice.person(),
    escortName: dice.person(),
  };
}

export async function addVessels(
  workshop: Workshop,
  { departments, institutions, stations }: Units,
): Promise<void> {
  const { add, dice, now, book, picture } = workshop;
  const [day, month] = [
    (days: number): string => shiftDay(dayOf(now), { days }),
    (months: number): string => shiftMonth(monthOf(now), months),
  ];
  const owners = departments.filter((_, index) => index === 0 || index % 3 === 2);
  const vessels = await enter(
    workshop,
    'vessel',
    times(VESSELS, (index) => {
      const { medium, ...model } = MODELS[index % MODELS.length] as (typeof MODELS)[number];
      const { id, divisionCode } = owners[index % owners.length] as Unit;
      return {
        ...model,
        vesselCode: `2210${divisionCode}${String(index + 1).padStart(7, '0')}`,
        plateNum: `${getProvinceAbbreviation(divisionCode)}A${dice.digits(4)}挂`,
        departmentId: id,
        institutionId: institutions[0]?.id,
        mediumId: find(book.kinds, { mediumName: medium })?.mediumId,
        makerName: '湖北示范特种装备有限公司',
        serialNumber: `R${dice.digits(7)}`,
        makeDate: month(-dice.between(30, 100)),
        lastPeriodicDate: month(-24),
        status: [STATUS.stopped, STATUS.scrapped][VESSELS - 1 - index] ?? STATUS.normal,
      };
    }),
  );
  const documents = [await picture('paper')];
  await enter(
    workshop,
    'vesselInspection',
    filter(vessels, { status: STATUS.normal }).map(({ vesselCode, institutionId }, index) => ({
      vesselCode,
      institutionId,
      documents,
      result: 1,
      reportCode: `RQ${dice.digits(8)}`,
      inspectionType: index % 4 === 0 ? 'periodic' : 'annual',
      inspectionDay: `${month(-([5, 6, 7, 10, 8, 14][index % 6] ?? 1))}-15`,
    })),
  );
  // Nothing had been recorded before, so that the inspections count from the start.
  await sql`delete from vessel_past`.execute(workshop.context.db);

  const licensed = stations.slice(0, 5);
  const licences = await add(
    'vesselLicence',
    licensed.map(({ id }, index) => ({
      stationId: id,
      licenceNo: `TS92${dice.digits(5)}`,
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
    loadingOf(workshop, dice.pick(vessels.slice(0, -1)), dice.pick(licensed)),
  ).map((loading, index) =>
    index < LOADED_TODAY
      ? { ...loading, beginTime: formatInstant(new Date(earlierToday(now, 100 + index * 60))) }
      : loading,
  );
  await enter(
    workshop,
    'vesselCheck',
    loadings
      .filter(() => dice.chance(0.94))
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
  const [voided] = await enter(workshop, 'vesselFilling', loadings);
  for (const table of ['vessel_filling', 'vessel_check'])
    await sql`
      update ${sql.id(table)} set state = 'voided', void_reason = '设备代码录错', void_user = '区局监管员', void_time = insert_time
      where id = ${table === 'vessel_filling' ? voided?.id : sql`(select min(id) from vessel_check where stage = 'after')`}`.execute(
      workshop.context.db,
    );
  await add(
    'vesselCrew',
    owners.flatMap(({ id }) =>
      ['driver', 'escort', 'driver'].map((duty) => ({
        departmentId: id,
        duty,
        name: dice.person(),
        phone: `100${dice.digits(8)}`,
        certificateNo: `C${dice.digits(14)}`,
        expiry: day(dice.between(-60, 700)),
      })),
    ),
  );
}
