/** The device API, and the same calls for the desk. */
import { omitBy, some, zipObject } from 'lodash-es';
import { pagesOf } from '../../../engine/schema/access.ts';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { parseOperand } from '../../../engine/schema/field-types/index.ts';
import { storable } from '../../../engine/schema/field-types/text.ts';
import { named } from '../../../engine/schema/fields.ts';
import { isObject, type JsonObject } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { atomically, log } from '../../../engine/server/audit-log.ts';
import type { Call, Route } from '../../../engine/server/http/call.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { DESK, DESK_SCREEN, DEVICE, type Permit, UPLOAD, type UploadReply } from '../protocol.ts';
import { describeLock, describePermit, describeUpload, LOCK_STATE } from './device-descriptions.ts';
import { recordsIn } from './device-records.ts';
import { heartbeatForm, receiveHeartbeats } from './heartbeats.ts';
import { lockStateOf } from './locks.ts';
import { permitFor } from './permit.ts';
import { FILLING } from './records.ts';
import { authenticateStation } from './station-tokens.ts';
import { recordForm, upload, type Upload, UPLOADS } from './upload.ts';

const stationOf = ({ caller }: Context): number => Number(caller.unit?.id);

/** Reads a parameter, normalized in the same way as the record's field `fieldName`. */
function codeIn({ params, catalog }: Call, name: string, fieldName: string): string | undefined {
  const given = params.one(name);
  if (given === undefined) return undefined;
  const value = String(
    parseOperand(storable(given), named(named(catalog.entities, FILLING.entity).fields, fieldName)),
  );
  if (value !== '' && value.length <= 64) return value;
  throw new Refusal(
    'badRequest',
    phrase('参数 {name} 应是不超过 {limit} 个字符的文字或数字', { name, limit: 64 }),
  );
}

const deviceIn = (call: Call): string | undefined =>
  codeIn(call, 'balance', 'balance') ?? codeIn(call, 'deviceNumber', 'balance');

function askPermit(call: Call, isCheckNext: boolean): Promise<Permit> {
  // Unknown parameters are rejected: a misspelt device parameter would let a locked scale get a permit, and a misspelt
  // spec would go unchecked.
  call.params.refuseOthersThan(['barcode', 'balance', 'deviceNumber', 'cylinderSpec', 'mediumName']);
  return permitFor(call, {
    stationId: stationOf(call),
    barcode: codeIn(call, 'barcode', 'cylinderBarcode') ?? call.params.required('barcode'),
    deviceNumber: deviceIn(call),
    cylinderSpec: codeIn(call, 'cylinderSpec', 'cylinderSpec'),
    mediumName: codeIn(call, 'mediumName', 'mediumName'),
    isCheckNext,
  });
}

const asDevice = {
  access: 'signedIn',
  authenticate: authenticateStation,
  bodyLimit: UPLOAD.megabytes * 2 ** 20,
} as const;

export const deviceRoutes: Route[] = [
  {
    ...asDevice,
    method: 'GET',
    path: `${DEVICE}/permit`,
    describe: describePermit,
    handle: (call) => askPermit(call, false),
  },
  {
    ...asDevice,
    method: 'GET',
    path: `${DEVICE}/lock`,
    describe: describeLock,
    handle: async (call) => (await lockStateOf(call, stationOf(call)))(deviceIn(call)),
  },
  {
    ...asDevice,
    method: 'POST',
    path: `${DEVICE}/heartbeats`,
    describe: ({ catalog, t }) => describeUpload('设备心跳', heartbeatForm(catalog), t, LOCK_STATE),
    handle: (call) => receiveHeartbeats(call, stationOf(call), recordsIn(call.request.body)),
  },
  ...Object.entries(UPLOADS).map(([name, what]): Route => ({
    ...asDevice,
    method: 'POST',
    path: `${DEVICE}/${name}`,
    describe: ({ catalog, t }) =>
      describeUpload(named(catalog.entities, what.kind.entity).title, recordForm(catalog, what.kind), t),
    handle: (call) => upload(call, what, stationOf(call), 'device', recordsIn(call.request.body)),
  })),
];

/** Records from the desk get the server's current time, and each is logged under the clerk's name. */
function recordAtDesk(call: Call, what: Upload): Promise<UploadReply> {
  const { kind } = what;
  const records = recordsIn(call.request.body);
  const times = zipObject(
    kind.times,
    kind.times.map(() => formatInstant(call.now)),
  );
  return atomically(call, async (writing) => {
    const reply = await upload(
      writing,
      what,
      stationOf(call),
      'desk',
      records.map((record) =>
        isObject(record) ? { ...omitBy(record, (_, key) => /time$/i.test(key)), ...times } : record,
      ),
    );
    const stored = records.filter((_, index) => reply.results[index]?.status === 'stored') as JsonObject[];
    const { title } = named(call.catalog.entities, kind.entity);
    await log(
      writing,
      stored.map(({ cylinderBarcode }) => ({
        action: 'desk',
        entity: kind.entity,
        place: '充装工作台',
        deed: title,
        label: String(cylinderBarcode),
      })),
    );
    return reply;
  });
}

const atDesk = {
  access: 'signedIn',
  permits: ({ catalog, caller }: Context): boolean =>
    caller.kind === 'station' && some(pagesOf(catalog, caller), { screen: DESK_SCREEN }),
} as const;

export const deskRoutes: Route[] = [
  { ...atDesk, method: 'GET', path: `${DESK}/permit`, handle: (call) => askPermit(call, true) },
  ...Object.entries(UPLOADS).map(([name, what]): Route => ({
    ...atDesk,
    method: 'POST',
    path: `${DESK}/${name}`,
    handle: (call) => recordAtDesk(call, what),
  })),
];
