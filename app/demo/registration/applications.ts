/**
 * Applications in every state. Those of the demo's own station stay pending, so that its regulator has something to do.
 */
import { times } from 'lodash-es';
import { dayOf, formatInstant, shiftDay } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { APPROVAL, STATUS } from '../../../plugins/archive/codes.ts';
import { generateCylinder } from '../archive/cylinders.ts';
import type { Station, Units } from '../archive/units.ts';
import type { CityContext } from '../context.ts';
import { findAvailableCylinders } from './available-cylinders.ts';
import { actAsStation, createRegistrationContext, type RegistrationContext } from './registration-context.ts';

/** These are in addition to the requested number of cylinders, and none of them ends up approved. */
async function addRegistrations(demo: RegistrationContext, units: Units): Promise<void> {
  const { add, regulator, stations, now } = demo;
  const lpg = { ...units, stations: stations.slice(0, 2) };
  const made = times(9, (index) => generateCylinder(demo, lpg, demo.size.cylinders + 13 + index).row);
  const applied = {
    cylinderStatus: STATUS.normal,
    blackList: false,
    applyLogin: 'station',
    recordTime: formatInstant(now),
  };
  const held = {
    approvalStatus: APPROVAL.pending,
    autoAudit: 'held',
    holds: ['noDocuments'],
    approvedTime: null,
    auditTime: null,
    auditPersonName: null,
    auditRegulatorName: null,
  };
  const [approved, rejected, withdrawn] = await add(
    'cylinder',
    made.map((row, index): Values => ({ ...row, ...applied, ...(index > 0 && held) })),
  );
  await regulator('Register/AuditRollback', 'rollBack', { id: approved?.id, auditNotice: '钢印与档案不符' });
  await regulator('Register/CylinderApproval', 'reject', {
    id: rejected?.id,
    auditNotice: '请上传产品合格证',
  });
  await actAsStation(demo, withdrawn?.stationId)('Register/CylinderApply', 'withdraw', { id: withdrawn?.id });
}

async function addAmendments(demo: RegistrationContext): Promise<void> {
  const { regulator, stations, documents, random, now, picture } = demo;
  const kinds: [page: string, action: string, form: () => Values][] = [
    ['UpdateApply', 'add', () => ({ serialNumber: `G${random.digits(8)}`, reason: '出厂编号抄错' })],
    ['UpdateApply', 'retag', () => ({ newBarcode: `99${random.digits(16)}`, reason: '标签磨损' })],
    ['StopApply', 'stop', () => ({ reason: '淡季封存' })],
    ['CancelApply', 'add', () => ({ reason: '不再使用' })],
    [
      'Scrap',
      'add',
      () => ({ reason: '瓶体腐蚀', destroyMethod: 'flatten', destroyDate: dayOf(now), documents: destroyed }),
    ],
  ];
  const destroyed = [await picture('destroyed')];
  for (const [name, action, form] of kinds) {
    const page = `Register/${name}`;
    const cylinders = [
      ...(await findAvailableCylinders(demo, stations.slice(6), 2)),
      ...(await findAvailableCylinders(demo, stations.slice(0, 1), 1)),
    ];
    for (const [index, { barcode, stationId }] of cylinders.entries()) {
      const { id } = await actAsStation(demo, stationId)(page, action, {
        documents,
        ...form(),
        cylinderBarcode: barcode,
      });
      if (stationId !== stations[0]?.id)
        await regulator(page, index === 0 ? 'approve' : 'reject', {
          id,
          auditOpinion: index === 0 ? '属实' : '请补充照片',
        });
    }
  }
}

async function addTransfers(demo: RegistrationContext): Promise<void> {
  const [first, second] = demo.stations as [Station, Station];
  const receivers = [first, second];
  const offered = [
    ...(await findAvailableCylinders(demo, [first], 2)),
    ...(await findAvailableCylinders(demo, [second], 1)),
  ];
  for (const [index, { barcode, stationId }] of offered.entries()) {
    const receiverId = receivers.find(({ id }) => id !== stationId)?.id;
    const { id } = await actAsStation(demo, stationId)('Register/Transfer', 'add', {
      cylinderBarcode: barcode,
      receiverId,
      reason: '客户转站',
    });
    if (index === 0) await actAsStation(demo, receiverId)('Register/Transfer', 'receive', { id });
  }
}

async function addWhiteLists(demo: RegistrationContext): Promise<void> {
  const { regulator, stations, documents, now } = demo;
  const term = { documents, expiry: shiftDay(dayOf(now), { days: 60 }) };
  for (const [index, { barcode, stationId }] of (
    await findAvailableCylinders(demo, stations.slice(6), 3)
  ).entries()) {
    const { id } = await actAsStation(demo, stationId)('Register/WhiteList', 'add', {
      ...term,
      cylinderBarcode: barcode,
      verdict: 'tooFrequent',
      reason: '抢险工地连续用气',
    });
    if (index > 0) await regulator('Register/WhiteList', 'approve', { id });
  }
}

export async function addApplications(city: CityContext, units: Units): Promise<void> {
  const demo = await createRegistrationContext(city, units);
  for (const add of [addRegistrations, addAmendments, addTransfers, addWhiteLists]) await add(demo, units);
}
