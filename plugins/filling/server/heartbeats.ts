/**
 * A heartbeat reports that a device is online, and the reply says whether it is locked. The first heartbeat registers
 * the device.
 */
import { omit, partition } from 'lodash-es';
import {
  acquireAdvisoryLock,
  type Catalog,
  type Context,
  type Draft,
  type EntityRow,
  formatInstant,
  getOrThrow,
  insertUnchecked,
  isValidDraft,
  msg,
  newRowValues,
  queryEntityRows,
  runInTransaction,
  selectRecords,
  sql,
  updateUnchecked,
  type Values,
} from 'qiping/plugin';
import type { UploadReply } from '../protocol.ts';
import { type RecordForm, createRecordParser, buildRefusedResult } from './device-records.ts';
import { loadLockStates } from './locks.ts';

const MAX_DEVICES = 200;
const VEHICLE_STATION = 3;
const HEARTBEAT_FIELDS = ['deviceNumber', 'deviceguid', 'kind', 'model', 'reading', 'readingUnit', 'isAlarm'];

export function heartbeatForm({ entities }: Catalog): RecordForm {
  const { fields } = getOrThrow(entities, 'device');
  return { fields: HEARTBEAT_FIELDS.map((name) => getOrThrow(fields, name)), required: ['deviceNumber'] };
}

export function receiveHeartbeats(
  context: Context,
  stationId: number,
  records: unknown[],
): Promise<UploadReply> {
  const entity = getOrThrow(context.catalog.entities, 'device');
  const form = heartbeatForm(context.catalog);
  const drafts = records.map(createRecordParser(form));
  const numberOf = ({ values }: Draft): string => String(values.deviceNumber);
  return runInTransaction(context, async (transaction) => {
    const { db, now } = transaction;
    await acquireAdvisoryLock(db, entity.table);
    const [station] = await selectRecords<EntityRow<'station'>>(db, 'station', { id: stationId });
    const stored = await queryEntityRows(
      transaction,
      'device',
      sql`select * from device where station_id = ${stationId}`,
    );
    const devices = new Map<string, Values>(stored.map((device) => [device.deviceNumber, device]));
    const newDeviceValues = {
      ...newRowValues(context, 'device'),
      stationId,
      ...(station?.stationType === VEHICLE_STATION && { kind: 'dispenser' }),
    };
    const reported = new Set<Values>();
    for (const draft of drafts.filter(isValidDraft)) {
      if (!devices.has(numberOf(draft)) && devices.size >= MAX_DEVICES) {
        draft.problems.push({
          field: 'deviceNumber',
          message: msg('一个单位最多登记 {limit} 台设备', { limit: MAX_DEVICES }),
        });
        continue;
      }
      const device = devices.get(numberOf(draft)) ?? { ...newDeviceValues };
      devices.set(numberOf(draft), device);
      // A known device keeps its kind. Otherwise a locked scale could drop off the lists by reporting another kind.
      reported.add(
        Object.assign(device, omit(draft.values, device.id ? ['kind'] : []), {
          uploadTime: formatInstant(now),
        }),
      );
    }
    const [known, created] = partition([...reported], 'id');
    await insertUnchecked(transaction, 'device', created);
    const columns = [...form.fields.map(({ name }) => name), 'uploadTime'];
    // The row's version is not increased, so that a heartbeat does not conflict with an edit that somebody has open.
    await updateUnchecked(transaction, 'device', columns, known as EntityRow[], { keepsVersion: true });
    const stateOf = await loadLockStates(transaction, stationId);
    return {
      results: drafts.map((draft) =>
        isValidDraft(draft)
          ? { status: 'stored', verdicts: [], ...stateOf(numberOf(draft)) }
          : buildRefusedResult(draft, entity, context),
      ),
    };
  });
}
