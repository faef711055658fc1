/** The inspections of the demo's cylinders. */
import { round } from 'lodash-es';
import { ZONE } from '../../engine/schema/calendar.ts';
import type { Values } from '../../engine/schema/json.ts';
import type { DemoCylinder, Visit } from './cylinders.ts';
import type { Workshop } from './workshop.ts';

const GOOD = '合格';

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
