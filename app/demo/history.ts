/** The inspections and fillings of the demo's cylinders. */
import { round } from 'lodash-es';
import { formatInstant, monthOf, shiftMonth, spanOf, ZONE } from '../../engine/schema/calendar.ts';
import type { Values } from '../../engine/schema/json.ts';
import type { DemoCylinder, Visit } from './cylinders.ts';
import type { Dice } from './dice.ts';
import type { Workshop } from './workshop.ts';

const GOOD = '合格';
const SECOND_MS = 1000;
/** From January: gas for heating peaks in winter. */
const DEMAND = [1, 0.95, 0.8, 0.65, 0.55, 0.5, 0.5, 0.5, 0.6, 0.7, 0.85, 1];

export function inspectionOf({ dice }: Workshop, { row, station, kind }: DemoCylinder, visit: Visit): Values {
  const { month, next, isAssessment, isCondemned } = visit;
  const pressure = Number(row.nominalWorkingPressure);
  const fault = isCondemned ? dice.pick(['瓶体腐蚀超标', '瓶体凹陷超标', '瓶体有火焰损伤']) : null;
  const items =
    kind.category === 3
      ? {
          windingLayer: GOOD,
          metal: GOOD,
          thread: GOOD,
          nondestructive: GOOD,
          hydrostatic: GOOD,
          bottleValve: GOOD,
          airTightness: GOOD,
        }
      : { valve: GOOD, valveSeat: GOOD, weldSeam: GOOD, baseSpacing: dice.between(8, 14) };
  return {
    ...items,
    cylinderId: row.id,
    institutionId: station.institution.id,
    reportCode: `JY${month.replace('-', '')}${row.barcode.slice(-7)}`,
    inspectionType: isAssessment ? 'assessment' : 'periodic',
    lastInspectionDate: month,
    nextInspectionDate: next,
    operationTime: `${month}-${dice.between(10, 28)}T${dice.between(10, 16)}:${dice.between(10, 59)}:00${ZONE}`,
    result: isCondemned ? -1 : 1,
    appearance: fault ?? GOOD,
    waterTestPressure: round(pressure * 1.5, 1),
    tightnessTestPressure: pressure,
    realVolume: round(Number(row.volume) * (1 + dice.next() / 100), 1),
    residualDefomationRate: round(dice.next() * 3, 1),
    realMinThickness: round(Number(row.wallThickness) + dice.next() / 3, 1),
    realWeight: row.selfWeight,
    scrapSentencedReason: fault,
    processingMethod: fault && '压扁',
    inspectItemsJson: [
      {
        name: '外部检查',
        value: fault ? '不合格' : GOOD,
        children: [
          { name: '瓶体', value: fault ?? GOOD },
          { name: '钢印标志', value: '清晰' },
        ],
      },
      {
        name: '压力试验',
        value: GOOD,
        children: [
          { name: '水压试验', value: GOOD },
          { name: '气密性试验', value: GOOD },
        ],
      },
    ],
  };
}

/** A working hour in the past year at which the cylinder was fit to fill, if the dice find one. */
function fillingTime({ dice, now }: Workshop, { row }: DemoCylinder): number | undefined {
  const month = shiftMonth(monthOf(now), -dice.between(0, 11));
  const time =
    Date.parse(spanOf(month).from) +
    (dice.between(0, 27) * 86_400 + dice.between(7 * 3600, 18 * 3600)) * SECOND_MS;
  const isFit = time > Date.parse(String(row.recordTime)) && month <= row.nextInspectionDate;
  return isFit &&
    time < now.getTime() - 86_400 * SECOND_MS &&
    dice.chance(DEMAND[Number(month.slice(5)) - 1] ?? 1)
    ? time
    : undefined;
}

function measuresOf(dice: Dice, { row, kind }: DemoCylinder): Values {
  if (kind.byPressure)
    return { fillingPressure: round(Number(row.nominalWorkingPressure) * (0.93 + dice.next() * 0.06), 1) };
  const presetWeight = round(Number(row.fillLimit) * 0.97, 1);
  const fillingWeight = round(presetWeight * (0.99 + dice.next() * 0.02), 2);
  const { selfWeight } = row;
  return {
    selfWeight,
    beginWeight: selfWeight,
    presetWeight,
    fillingWeight,
    endWeight: round(selfWeight + fillingWeight, 2),
  };
}

export function isFillable({ row, kind }: DemoCylinder): boolean {
  return row.cylinderStatus === 0 && !row.blackList && (kind.byPressure || row.fillLimit !== null);
}

export function fillingOf(workshop: Workshop, cylinder: DemoCylinder): Values | undefined {
  const { dice } = workshop;
  const { row, station, kind } = cylinder;
  const begin = fillingTime(workshop, cylinder);
  if (begin === undefined) return undefined;
  const fillingSeconds = dice.between(50, 240);
  const after = (seconds: number): string => formatInstant(new Date(begin + seconds * SECOND_MS));
  const delivery = kind.category === 1 &&
    dice.chance(0.7) && {
      deliveryTime: after(dice.between(3600, 18_000)),
      deliveryOperator: station.operators[2],
      deliveryUser: dice.person(),
      deliveryAddress: `示例街道样板小区${dice.between(1, 30)}号楼${dice.between(101, 606)}室`,
    };
  return {
    ...measuresOf(dice, cylinder),
    ...delivery,
    fillingGuid: `${dice.digits(8)}-${dice.digits(4)}-4000-8000-${dice.digits(12)}`,
    cylinderId: row.id,
    cylinderBarcode: row.barcode,
    cylinderSpec: row.spec,
    mediumName: kind.mediumName,
    plateNumber: row.plateNum,
    stationId: station.id,
    divisionCode: station.divisionCode,
    balance: `0${dice.between(1, 6)}`,
    operatorName: dice.pick(station.operators),
    cylinderState: 'valid',
    fillingSeconds,
    beginTime: after(0),
    endTime: after(fillingSeconds),
    operationTime: after(fillingSeconds),
    insertTime: after(fillingSeconds + dice.between(2, 600)),
  };
}
