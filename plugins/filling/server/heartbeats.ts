/**
 * A heartbeat reports that a device is online, and the reply says whether it is locked. The first heartbeat registers
 * the device.
 */
import { sql } from 'kysely';
import { omit, partition } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import type { Catalog } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { atomically } from '../../../engine/server/audit-log.ts';
import { rowsOf, takeTurn } from '../../../engine/server/database/database.ts';
import { selectRecords } from '../../../engine/server/database/records.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { type Draft, isSound } from '../../../engine/server/write/draft.ts';
import {
  defaultsOf,
  insertRows,
  stampsOf,
  storedRow,
  updateRows,
} from '../../../engine/server/write/store.ts';
import type { UploadReply } from '../protocol.ts';
import { type RecordForm, recordReader, refusalOf } from './device-records.ts';
import { lockStateOf } from './locks.ts';

const MOST_DEVICES = 200;
const VEHICLE_STATION = 3;
const TOLD = ['deviceNumber', 'deviceguid', 'kind', 'model', 'reading', 'readingUnit', 'isAlarm'];

export function heartbeatForm({ entities }: Catalog): RecordForm {
  const { fields } = named(entities, 'device');
  return { fields: TOLD.map((name) => named(fields, name)), required: ['deviceNumber'] };
}

export function receiveHeartbeats(
  context: Context,
  stationId: number,
  records: unknown[],
): Promise<UploadReply> {
  const entity = named(context.catalog.entities, 'device');
  const form = heartbeatForm(context.catalog);
  const drafts = records.map(recordReader(form));
  const numberOf = ({ values }: Draft): string => String(values.deviceNumber);
  return atomically(context, async (writing) => {
    const { db, now } = writing;
    await takeTurn(db, entity.table);
    const [station] = await selectRecords<Values>(db, 'station', { id: stationId });
    const stored = await rowsOf(db, sql`select * from device where station_id = ${stationId}`);
    const devices = new Map<string, Values>(
      stored.map((raw) => [String(raw.device_number), storedRow(entity, raw)]),
    );
    const blank = {
      ...defaultsOf(entity),
      ...stampsOf(entity, context, 'create'),
      stationId,
      ...(station?.stationType === VEHICLE_STATION && { kind: 'dispenser' }),
    };
    const heard = new Set<Values>();
    for (const draft of drafts.filter(isSound)) {
      if (!devices.has(numberOf(draft)) && devices.size >= MOST_DEVICES) {
        draft.problems.push({
          field: 'deviceNumber',
          message: phrase('一个单位最多登记 {limit} 台设备', { limit: MOST_DEVICES }),
        });
        continue;
      }
      const device = devices.get(numberOf(draft)) ?? { ...blank };
      devices.set(numberOf(draft), device);
      // A known device keeps its kind. Otherwise a locked scale could drop off the lists by reporting another kind.
      heard.add(
        Object.assign(device, omit(draft.values, device.id ? ['kind'] : []), {
          uploadTime: formatInstant(now),
        }),
      );
    }
    const [known, fresh] = partition([...heard], 'id');
    await insertRows(db, entity, fresh);
    const columns = [...form.fields, named(entity.fields, 'uploadTime')];
    // The row's version is not increased, so that a heartbeat does not conflict with an edit that somebody has open.
    await updateRows(db, entity, columns, known as Row[], { keepsVersion: true });
    const stateOf = await lockStateOf(writing, stationId);
    return {
      results: drafts.map((draft) =>
        isSound(draft)
          ? { status: 'stored', verdicts: [], ...stateOf(numberOf(draft)) }
          : refusalOf(draft, entity, context),
      ),
    };
  });
}
