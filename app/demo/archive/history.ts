/** The status changes and blacklist entries of the demo's cylinders. */
import { compact, max } from 'lodash-es';
import { displayValue } from '../../../engine/schema/field-types/index.ts';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { CITY_REGULATOR } from '../actions.ts';
import type { DemoContext } from '../context.ts';
import { instantAgo } from '../past.ts';
import type { CylinderBatch } from './batches.ts';
import type { DemoCylinder } from './cylinders.ts';
import type { Units } from './units.ts';

const STATUS_REASONS: Record<number, string> = { 7: '瓶体有凹陷，待检', 9: '用户退回', 10: '配送后未收回' };

const OPERATIONS: Record<number, string> = { 7: 'stop', 10: 'lose' };

const BLACKLISTED_FOR = {
  defect: '同批次气瓶焊缝不合格',
  altered: '护罩有重新焊接的痕迹',
  forgedTag: '标签与钢印不符',
  accident: '曾在火灾现场',
  other: '来源不明',
};

/** Who set a cylinder's status, when and why. */
export function buildStatusStamps(demo: DemoContext, { row }: DemoCylinder): Values {
  const { cylinderStatus: status, recordTime } = row;
  const statusTime = max([String(recordTime), instantAgo(demo, 25 + (Number(row.barcode.slice(-4)) % 200))]);
  return status === 0 ? {} : { statusTime, statusUser: CITY_REGULATOR, statusReason: STATUS_REASONS[status] };
}

function buildHistory({ context }: DemoContext, { row, station }: DemoCylinder): Values[] {
  const status = getOrThrow(getOrThrow(context.catalog.entities, 'cylinder').fields, 'cylinderStatus');
  const shown = String(displayValue(row.cylinderStatus, status));
  const operation = OPERATIONS[row.cylinderStatus];
  const byRegulator = {
    userName: CITY_REGULATOR,
    unitName: station.regulatorName,
    time: row.statusTime,
    reason: row.statusReason,
  };
  const byStation = { userName: station.operators[0], unitName: station.name, time: row.lastModifyTime };
  return compact([
    operation && {
      ...byRegulator,
      fieldTitle: status.title,
      before: '正常',
      after: shown,
      deed: operation === 'stop' ? '停用' : '标记流失',
      operation,
    },
    row.cylinderRemark && { ...byStation, fieldTitle: '备注', after: row.cylinderRemark, deed: '编辑' },
  ]).map((change) => ({ ...change, cylinderId: row.id }));
}

export async function addHistory(demo: DemoContext, _: Units, { cylinders }: CylinderBatch): Promise<void> {
  const { add, random } = demo;
  const entries = cylinders
    .filter(({ row }, index) => row.blackList || index % 400 === 7)
    .map(({ row }) => {
      const [reasonType, reason] = random.pick(Object.entries(BLACKLISTED_FOR));
      const ended = !row.blackList && {
        state: 'ended',
        cancelReason: '复检合格',
        cancelUser: CITY_REGULATOR,
        cancelTime: row.recordTime,
      };
      return {
        cylinderId: row.id,
        cylinderBarcode: row.barcode,
        reasonType,
        reason,
        operationName: CITY_REGULATOR,
        operationTime: row.recordTime,
        ...ended,
      };
    });
  await add('blacklisting', entries);
  await add(
    'cylinderChange',
    cylinders.flatMap((cylinder) => buildHistory(demo, cylinder)),
  );
}
