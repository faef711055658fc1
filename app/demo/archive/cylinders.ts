/** One demo cylinder, with a life that follows the real rules. */
import { omit } from 'lodash-es';
import { formatInstant, monthOf, shiftMonth } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { CylinderKind } from '../../../plugins/archive/server/rule-book.ts';
import { endOfLife, latestNextInspection } from '../../../plugins/archive/service-life.ts';
import { rateBySpec } from '../../../plugins/archive/specs.ts';
import { getProvinceAbbreviation } from '../../../plugins/china/provinces.ts';
import { type CityContext, DAY, type DemoContext } from '../context.ts';
import type { Station, Units } from './units.ts';

interface Model {
  type: string;
  medium: string;
  spec: string;
  volume: number;
  pressure: number;
  tare: number;
  wall: number;
  weight: number;
}

const LPG = { type: '液化石油气钢瓶', medium: '液化石油气', pressure: 2.1 };
const SEAMLESS = {
  type: '钢质无缝气瓶',
  spec: 'WMA219-40-15',
  volume: 40,
  pressure: 15,
  tare: 48,
  wall: 5.7,
};
const CNG = { type: '车用压缩天然气气瓶', medium: '压缩天然气', pressure: 20 };

/** By station type, from 1. */
const MODELS: Model[][] = [
  [
    { ...LPG, spec: 'YSP35.5', volume: 35.5, tare: 16.5, wall: 2.5, weight: 70 },
    { ...LPG, spec: 'YSP118', volume: 118, tare: 47, wall: 3.2, weight: 18 },
    { ...LPG, spec: 'YSP12', volume: 12, tare: 7, wall: 2, weight: 12 },
  ],
  [
    { ...SEAMLESS, medium: '氧气', weight: 35 },
    { ...SEAMLESS, medium: '二氧化碳', weight: 20 },
    { ...SEAMLESS, medium: '氩气', weight: 15 },
    { ...SEAMLESS, medium: '氮气', weight: 15 },
    {
      type: '焊接绝热气瓶',
      medium: '液氧',
      spec: 'DPL450-175-1.4',
      volume: 175,
      pressure: 1.4,
      tare: 118,
      wall: 3,
      weight: 8,
    },
  ],
  [
    { ...CNG, spec: 'CNP20-80-325', volume: 80, tare: 68, wall: 5.2, weight: 60 },
    { ...CNG, spec: 'CNP20-140-406', volume: 140, tare: 118, wall: 6.6, weight: 25 },
    {
      type: '车用液化天然气气瓶',
      medium: '液化天然气',
      spec: 'CDPW600-450-1.6',
      volume: 450,
      pressure: 1.6,
      tare: 265,
      wall: 4,
      weight: 15,
    },
  ],
];

/** Mostly normal; then stopped, lost, returned, cancelled, transferred out and deleted. */
const STATUSES = [0, 7, 10, 9, 5, 6, 8].map((status, index) => ({
  status,
  weight: [940, 20, 12, 8, 8, 8, 4][index] ?? 0,
}));
const SCRAPPED = 2;

export interface PastInspection {
  month: string;
  next: string | null;
  isAssessment: boolean;
  isCondemned: boolean;
}

export interface DemoCylinder {
  row: Values & {
    barcode: string;
    cylinderStatus: number;
    makeDate: string;
    nextInspectionDate: string;
    selfWeight: number;
  };
  station: Station;
  kind: CylinderKind;
  inspections: PastInspection[];
}

/** Inspects the cylinder each time it falls due, until its owner forgets or it is condemned. */
function generateInspections(
  { random, now }: DemoContext,
  kind: CylinderKind,
  makeDate: string,
  { lapseRate }: Station,
): PastInspection[] {
  const inspections: PastInspection[] = [];
  const dates = { makeDate, lastInspectionDate: null as string | null, isAssessed: false };
  for (let due = latestNextInspection(dates, kind); due < monthOf(now) && !random.chance(lapseRate);) {
    const isAtEnd = due === endOfLife(dates, kind);
    if (isAtEnd && (dates.isAssessed || !kind.assessedYears || random.chance(0.6))) break;
    Object.assign(dates, { lastInspectionDate: due, isAssessed: dates.isAssessed || isAtEnd });
    const isCondemned = random.chance(0.03);
    const next = latestNextInspection(dates, kind);
    inspections.push({ month: due, next: isCondemned ? null : next, isAssessment: isAtEnd, isCondemned });
    if (isCondemned) break;
    due = next;
  }
  return inspections;
}

function generateVehicle({ random }: DemoContext, units: Units, makeDate: string, number: number): Values {
  const index = random.between(0, units.departments.length - 1);
  const { id, divisionCode = '', partyCode } = units.departments[index] ?? {};
  const province = getProvinceAbbreviation(divisionCode);
  return {
    departmentId: id,
    partyCode,
    divisionCode,
    plateNum: `${province}${random.pick([...'ABCEF'])}${random.digits(5)}`,
    vehicleColor: index % 3 === 0 ? 'blue' : 'yellow',
    vcType: (index % 3) + 1,
    installEntityName: `${['示范', '样板'][number % 2]}汽车改装有限公司`,
    installDate: `${makeDate}-${random.between(10, 28)}`,
    issuedNo: random.chance(0.92)
      ? `瓶31${province}A${String(number).padStart(5, '0')}(${makeDate.slice(2, 4)})`
      : null,
    proofMaterial: '124',
  };
}

/** Every ninth application waited for a person: some hours, and in slower districts some days. */
function generateAudit(
  { now }: DemoContext,
  { divisionCode }: Station,
  recordTime: string,
  number: number,
): Values {
  if (number % 9 > 0) return { autoAudit: 'approved', auditPersonName: '自动审核', auditTime: recordTime };
  const days = ((number % 13) + 1) * (0.1 + (Number(divisionCode) % 5) / 8);
  const auditTime = formatInstant(new Date(Math.min(Date.parse(recordTime) + days * DAY, now.getTime())));
  return { autoAudit: 'held', holds: ['noDocuments'], auditPersonName: '区局监管员', auditTime };
}

export function generateCylinder(demo: CityContext, units: Units, number: number): DemoCylinder {
  const { random, now, ruleBook } = demo;
  // The first cylinders go to the demo's own stations in turn, so that even a tiny demo has rows on every page.
  const station =
    (number <= 12 ? units.stations[(number - 1) % 6] : undefined) ?? random.weighted(units.stations);
  const model = random.weighted(MODELS[station.stationType - 1] ?? []);
  const kind = ruleBook.kinds.find(
    ({ typeName, mediumName }) => typeName === model.type && mediumName === model.medium,
  ) as CylinderKind;
  const { typeId, mediumId, category } = kind;
  const age = 2 + Math.floor(kind.serviceYears * 13.5 * random.next() ** 1.25);
  const makeDate = shiftMonth(monthOf(now), -age);
  const inspections = generateInspections(demo, kind, makeDate, station);
  const passed = inspections.filter(({ isCondemned }) => !isCondemned);
  const dates = {
    makeDate,
    lastInspectionDate: passed.at(-1)?.month ?? null,
    isAssessed: passed.some(({ isAssessment }) => isAssessment),
  };
  const scrapDate = endOfLife(dates, kind);
  const isScrapped =
    passed.length < inspections.length ||
    (scrapDate < monthOf(now) && !random.chance(0.2 + station.lapseRate));
  const recordTime = formatInstant(
    new Date(now.getTime() - (1 + random.next() * Math.min(age - 1, 40) * 28) * DAY),
  );
  const audit = generateAudit(demo, station, recordTime, number);
  const serial = String(number).padStart(7, '0');

  const row = {
    ...dates,
    ...omit(
      rateBySpec(
        { typeId, mediumId, spec: model.spec, volume: model.volume, nominalWorkingPressure: model.pressure },
        ruleBook.specs,
      ),
      'warning',
    ),
    barcode: `${station.divisionCode}${String(station.id).padStart(4, '0')}0${serial}`,
    stationId: station.id,
    divisionCode: station.divisionCode,
    belongType: random.chance(0.9) ? 0 : demo.secondOwnership,
    typeId,
    mediumId,
    category,
    vendorId: random.pick(units.vendorIds),
    serialNumber: `${makeDate.slice(2, 4)}${serial}`,
    vendorBarcode: random.chance(0.6) ? `V${random.digits(12)}` : null,
    selfCode: `Z${String(station.id).padStart(2, '0')}-${serial.slice(1)}`,
    registerCode: `QP${station.divisionCode}${serial}`,
    selfWeight: Math.round((model.tare * (98 + random.next() * 4)) / 10) / 10,
    wallThickness: model.wall,
    isInstalledPressureRetainingValue: category === 2 ? random.pick([1, 1, 0, 2]) : 2,
    nextInspectionDate: latestNextInspection(dates, kind),
    scrapDate,
    cylinderStatus: isScrapped ? SCRAPPED : random.weighted(STATUSES).status,
    blackList: random.chance(0.006),
    cylinderRemark: random.chance(0.1)
      ? random.pick(['餐饮用户', '已更换瓶阀', '补换标签', '工地专用'])
      : null,
    inspectionStationId: inspections.length > 0 ? station.institution.id : null,
    approvalStatus: 3,
    ...audit,
    approvedTime: audit.auditTime,
    proofMaterial: passed.length > 0 ? '128' : '12',
    appearanceInspection: '合格',
    auditRegulatorName: station.regulatorName,
    recordMan: station.operators[0],
    recordEntityName: station.name,
    recordTime,
    lastModifyEntityName: station.name,
    lastModifyTime: recordTime,
    ...(category === 3 && generateVehicle(demo, units, makeDate, number)),
  };
  return { row, station, kind, inspections };
}
