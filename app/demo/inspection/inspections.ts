/** The inspections of the demo's cylinders. */
import { difference, filter, map, min, round, times, zipObject } from 'lodash-es';
import { dayOf, formatInstant, shiftDay } from '../../../engine/schema/calendar.ts';
import { getOrThrow, storedFields } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { updateRows } from '../../../engine/server/write/statements.ts';
import { VEHICLE } from '../../../plugins/archive/codes.ts';
import { VEHICLE_INSPECTION_ITEMS } from '../../../plugins/inspection/server/inspection-rule.ts';
import { readValuesToSign } from '../../../plugins/inspection/server/signed-values.ts';
import { actAs } from '../actions.ts';
import type { CylinderBatch } from '../archive/batches.ts';
import type { DemoCylinder, PastInspection } from '../archive/cylinders.ts';
import type { Unit, Units } from '../archive/units.ts';
import { generateCreditCode } from '../china/credit-codes.ts';
import { DAY, type DemoContext } from '../context.ts';
import { findAvailableCylinders } from '../registration/available-cylinders.ts';
import { CHINA_OFFSET } from '../../../plugins/china/time-zone.ts';

export const GOOD = '合格';

function buildInspection(
  { random, now }: DemoContext,
  { row, station, kind }: DemoCylinder,
  inspection: PastInspection,
): Values {
  const { month, next, isAssessment, isCondemned } = inspection;
  const pressure = Number(row.nominalWorkingPressure);
  const fault = isCondemned ? random.pick(['瓶体腐蚀超标', '瓶体凹陷超标', '瓶体有火焰损伤']) : null;
  const items =
    kind.category === VEHICLE
      ? zipObject(
          VEHICLE_INSPECTION_ITEMS,
          times(VEHICLE_INSPECTION_ITEMS.length, () => GOOD),
        )
      : { valve: GOOD, valveSeat: GOOD, weldSeam: GOOD, baseSpacing: random.between(8, 14) };
  const day = `${month}-${random.between(10, 20)}`;
  const delayDays = [0, 1, 0, 2, 8, 0, 45][Number(row.barcode.slice(-4)) % 7] ?? 0;
  const time =
    min([
      `${shiftDay(day, { days: delayDays })}T${random.between(10, 16)}:${random.between(10, 59)}:00${CHINA_OFFSET}`,
      formatInstant(now),
    ]) ?? '';
  return {
    ...items,
    state: 'effective',
    inspectionDay: day,
    delayDays: (Date.parse(time.slice(0, 10)) - Date.parse(day)) / DAY,
    inspectorName: '检验员',
    inspectorTime: time,
    ...(kind.category === VEHICLE && {
      auditorName: '检验审核员',
      auditorTime: time,
      approverName: '检验批准人',
      approverTime: time,
    }),
    cylinderBarcode: row.barcode,
    cylinderId: row.id,
    divisionCode: row.divisionCode,
    inspectedCategory: kind.category,
    institutionId: station.institution.id,
    reportCode: `JY${month.replace('-', '')}${row.barcode.slice(-7)}`,
    inspectionType: isAssessment ? 'assessment' : 'periodic',
    lastInspectionDate: month,
    nextInspectionDate: next,
    operationTime: time,
    result: isCondemned ? -1 : 1,
    appearance: fault ?? GOOD,
    waterTestPressure: round(pressure * 1.5, 1),
    tightnessTestPressure: pressure,
    realVolume: round(Number(row.volume) * (1 + random.next() / 100), 1),
    residualDefomationRate: round(random.next() * 3, 1),
    realMinThickness: round(Number(row.wallThickness) + random.next() / 3, 1),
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

export async function addInspections(
  demo: DemoContext,
  _: Units,
  { cylinders, photographed }: CylinderBatch,
): Promise<void> {
  const { add, picture } = demo;
  const photos = await Promise.all(['stamp', 'valve'].map(picture));
  const [inspectorSignature, auditorSignature, approverSignature] = await Promise.all(
    [1, 2, 3].map((each) => picture(`signature-${each}`)),
  );
  const added = await add(
    'inspection',
    cylinders.flatMap((cylinder) =>
      cylinder.inspections.map((inspection) => ({
        ...buildInspection(demo, cylinder, inspection),
        ...(photographed.has(cylinder) && { photos }),
        ...(cylinder.kind.category === VEHICLE && {
          inspectorSignature,
          auditorSignature,
          approverSignature,
        }),
      })),
    ),
  );
  const { context } = demo;
  const entity = getOrThrow(context.catalog.entities, 'inspection');
  const signed = await readValuesToSign(context, map(filter(added, 'approverSignature'), 'id'));
  const fields = storedFields(entity).filter(({ name }) => name.startsWith('signed'));
  await updateRows(context.db, entity, fields, signed, { keepsVersion: true });
}

/** The current work of the demo's own institution. */
export async function addInspectionWork(demo: DemoContext, { institutions, stations }: Units): Promise<void> {
  const { add, random, now, picture } = demo;
  const institution = institutions[0] as Unit;
  const [inspector, served] = [actAs(demo, institution, 'inspector'), filter(stations, { institution })];
  const [institutionId, time] = [institution.id, formatInstant(now)];
  const signers = { inspector: '检验员', auditor: '检验审核员', approver: '检验批准人' };
  for (const [index, [login, userName]] of Object.entries(signers).entries())
    await add('signature', [
      { login, userName, institutionId, time, picture: await picture(`signature-${index + 1}`) },
    ]);
  const clients = await add(
    'sendUnit',
    served.slice(0, 4).map(({ name, divisionCode }) => ({
      name,
      institutionId,
      creditCode: generateCreditCode(random, divisionCode),
      contact: random.person(),
      phone: `100${random.digits(8)}`,
    })),
  );
  const makers = await add(
    'valveMaker',
    ['浙江示范阀门有限公司', '上海样板阀业有限公司'].map((name) => ({
      name,
      licenceNo: `TSF${random.digits(6)}`,
    })),
  );
  await add(
    'valveType',
    makers.flatMap(({ id }) =>
      ['QF-T1', 'QF-T2H'].map((name) => ({ name, makerId: id, workingPressure: 20 })),
    ),
  );

  const batch = { reportCode: `PL${dayOf(now).replaceAll('-', '')}`, sendUnitId: clients[0]?.id };
  await inspector('Register/InspectionReport', 'add', {
    ...batch,
    reportDate: dayOf(now),
    content: await picture('paper'),
  });
  const inspectedToday = [
    ...(await findAvailableCylinders(demo, filter(served.slice(1), { stationType: 1 }), 4)),
    ...(await findAvailableCylinders(demo, filter(served, { stationType: 2 }), 1)),
  ];
  for (const [index, { barcode }] of inspectedToday.entries()) {
    const { id } = await inspector('Register/InspectionManage', 'add', {
      ...batch,
      cylinderBarcode: barcode,
      inspectionDay: dayOf(now),
      result: 1,
      appearance: GOOD,
    });
    if (index === 3) await inspector('Register/InspectionManage', 'void', { id, reason: '条码录错' });
  }
  for (const [index, { id: stationId }] of difference(stations, served).slice(1, 3).entries()) {
    const { id } = await inspector('Register/InspectionBinding', 'add', { stationId });
    if (index === 1) await inspector('Register/InspectionBinding', 'withdraw', { id });
  }
}
