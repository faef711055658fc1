/** The inspections of the demo's cylinders. */
import { difference, filter, map, min, round, times, zipObject } from 'lodash-es';
import { dayOf, formatInstant, shiftDay, ZONE } from '../../engine/schema/calendar.ts';
import { getOrThrow, storedFields } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import { updateRows } from '../../engine/server/write/statements.ts';
import { VEHICLE } from '../../plugins/archive/codes.ts';
import { DAY } from '../../plugins/filling/sequence.ts';
import { VEHICLE_INSPECTION_ITEMS } from '../../plugins/inspection/server/inspection-rule.ts';
import { readValuesToSign } from '../../plugins/inspection/server/signed-values.ts';
import { actorAt, creditCodeIn, fitCylinders } from './actors.ts';
import type { DemoCylinder, Visit } from './cylinders.ts';
import type { Station, Unit, Units } from './units.ts';
import type { Workshop } from './workshop.ts';

const GOOD = '合格';

function inspectionOf({ dice, now }: Workshop, { row, station, kind }: DemoCylinder, visit: Visit): Values {
  const { month, next, isAssessment, isCondemned } = visit;
  const pressure = Number(row.nominalWorkingPressure);
  const fault = isCondemned ? dice.pick(['瓶体腐蚀超标', '瓶体凹陷超标', '瓶体有火焰损伤']) : null;
  const items =
    kind.category === VEHICLE
      ? zipObject(
          VEHICLE_INSPECTION_ITEMS,
          times(VEHICLE_INSPECTION_ITEMS.length, () => GOOD),
        )
      : { valve: GOOD, valveSeat: GOOD, weldSeam: GOOD, baseSpacing: dice.between(8, 14) };
  const day = `${month}-${dice.between(10, 20)}`;
  const delayDays = [0, 1, 0, 2, 8, 0, 45][Number(row.barcode.slice(-4)) % 7] ?? 0;
  const time =
    min([
      `${shiftDay(day, { days: delayDays })}T${dice.between(10, 16)}:${dice.between(10, 59)}:00${ZONE}`,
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

export async function addInspections(
  workshop: Workshop,
  cylinders: DemoCylinder[],
  photographed: Set<DemoCylinder>,
): Promise<void> {
  const { add, picture } = workshop;
  const photos = await Promise.all(['stamp', 'valve'].map(picture));
  const [inspectorSignature, auditorSignature, approverSignature] = await Promise.all(
    [1, 2, 3].map((each) => picture(`signature-${each}`)),
  );
  const added = await add(
    'inspection',
    cylinders.flatMap((cylinder) =>
      cylinder.visits.map((visit) => ({
        ...inspectionOf(workshop, cylinder, visit),
        ...(photographed.has(cylinder) && { photos }),
        ...(cylinder.kind.category === VEHICLE && {
          inspectorSignature,
          auditorSignature,
          approverSignature,
        }),
      })),
    ),
  );
  const { context } = workshop;
  const entity = getOrThrow(context.catalog.entities, 'inspection');
  const signed = await readValuesToSign(context, map(filter(added, 'approverSignature'), 'id'));
  const fields = storedFields(entity).filter(({ name }) => name.startsWith('signed'));
  await updateRows(context.db, entity, fields, signed, { keepsVersion: true });
}

/** Two inspections that wait at each step of a vehicle's report, one that has been returned, and one signed today. */
async function addVehicleReports(workshop: Workshop, institution: Unit, stations: Station[]): Promise<void> {
  const [inspector, auditor, approver] = [
    actorAt(workshop, institution, 'inspector'),
    actorAt(workshop, institution, 'auditor'),
    actorAt(workshop, institution, 'approver'),
  ];
  const seven = zipObject(
    VEHICLE_INSPECTION_ITEMS,
    times(VEHICLE_INSPECTION_ITEMS.length, () => GOOD),
  );
  for (const [index, { barcode }] of (
    await fitCylinders(workshop, filter(stations, { stationType: VEHICLE }), 8)
  ).entries()) {
    const { id } = await inspector('VehicleCylinder/VcInspectionList', 'add', {
      ...seven,
      cylinderBarcode: barcode,
      reportCode: `CY${barcode.slice(-7)}`,
      inspectionDay: dayOf(workshop.now),
      result: 1,
      waterTestPressure: 30,
    });
    const isSigned = index === 7;
    if (index < 5 || isSigned) await inspector('VehicleCylinder/VcInspectionList', 'submit', { id });
    if (index === 4)
      await auditor('VehicleCylinder/VcInspectionAudit', 'return', { id, opinion: '请补上水压试验的照片' });
    else if (index === 0 || index === 2 || isSigned)
      await auditor('VehicleCylinder/VcInspectionAudit', 'examine', { id });
    if (isSigned) await approver('VehicleCylinder/VcInspectionApproval', 'sign', { id });
  }
}

/** What the demo's own institution has in hand. */
export async function addInspectionWork(
  workshop: Workshop,
  { institutions, stations }: Units,
): Promise<void> {
  const { add, dice, now, picture } = workshop;
  const institution = institutions[0] as Unit;
  const [inspector, served] = [
    actorAt(workshop, institution, 'inspector'),
    filter(stations, { institution }),
  ];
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
      creditCode: creditCodeIn(dice, divisionCode),
      contact: dice.person(),
      phone: `100${dice.digits(8)}`,
    })),
  );
  const makers = await add(
    'valveMaker',
    ['浙江示范阀门有限公司', '上海样板阀业有限公司'].map((name) => ({
      name,
      licenceNo: `TSF${dice.digits(6)}`,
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
    ...(await fitCylinders(workshop, filter(served.slice(1), { stationType: 1 }), 4)),
    ...(await fitCylinders(workshop, filter(served, { stationType: 2 }), 1)),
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
  await addVehicleReports(workshop, institution, served);
}
