/** The device API, and the same calls for the desk. */
import { omitBy, some, zipObject } from 'lodash-es';
import {
  type Context,
  formatInstant,
  getOrThrow,
  grantedPages,
  isObject,
  type JsonObject,
  msg,
  parseOperand,
  type RequestContext,
  RequestError,
  type Route,
  runInTransaction,
  stripUnstorable,
  writeAuditLog,
} from 'qiping/plugin';
import { DESK, DESK_SCREEN, DEVICE, type Permit, UPLOAD, type UploadReply } from '../protocol.ts';
import { describeLock, describePermit, describeUpload, LOCK_STATE } from './device-descriptions.ts';
import { parseRecordList } from './device-records.ts';
import { heartbeatForm, receiveHeartbeats } from './heartbeats.ts';
import { loadLockStates } from './locks.ts';
import { decidePermit } from './permit.ts';
import { FILLING } from './records.ts';
import { authenticateStation } from './station-tokens.ts';
import { buildRecordForm, uploadRecords, type UploadType, UPLOAD_TYPES } from './upload.ts';

const callerStationId = ({ caller }: Context): number => Number(caller.unit?.id);

/** Reads a parameter, normalized in the same way as the record's field `fieldName`. */
function readCodeParam(
  { params, catalog }: RequestContext,
  name: string,
  fieldName: string,
): string | undefined {
  const given = params.one(name);
  if (given === undefined) return undefined;
  const value = String(
    parseOperand(
      stripUnstorable(given),
      getOrThrow(getOrThrow(catalog.entities, FILLING.entity).fields, fieldName),
    ),
  );
  if (value !== '' && value.length <= 64) return value;
  throw new RequestError(
    'badRequest',
    msg('参数 {name} 应是不超过 {limit} 个字符的文字或数字', { name, limit: 64 }),
  );
}

const readDeviceNumber = (context: RequestContext): string | undefined =>
  readCodeParam(context, 'balance', 'balance') ?? readCodeParam(context, 'deviceNumber', 'balance');

function handlePermitRequest(context: RequestContext, isCheckNext: boolean): Promise<Permit> {
  // Unknown parameters are rejected: a misspelt device parameter would let a locked scale get a permit, and a misspelt
  // spec would go unchecked.
  context.params.rejectUnknown(['barcode', 'balance', 'deviceNumber', 'cylinderSpec', 'mediumName']);
  return decidePermit(context, {
    stationId: callerStationId(context),
    barcode: readCodeParam(context, 'barcode', 'cylinderBarcode') ?? context.params.required('barcode'),
    deviceNumber: readDeviceNumber(context),
    cylinderSpec: readCodeParam(context, 'cylinderSpec', 'cylinderSpec'),
    mediumName: readCodeParam(context, 'mediumName', 'mediumName'),
    isCheckNext,
  });
}

const DEVICE_ROUTE = {
  access: 'signedIn',
  authenticate: authenticateStation,
  bodyLimit: UPLOAD.megabytes * 2 ** 20,
} as const;

export const deviceRoutes: Route[] = [
  {
    ...DEVICE_ROUTE,
    method: 'GET',
    path: `${DEVICE}/permit`,
    describe: describePermit,
    handle: (context) => handlePermitRequest(context, false),
  },
  {
    ...DEVICE_ROUTE,
    method: 'GET',
    path: `${DEVICE}/lock`,
    describe: describeLock,
    handle: async (context) =>
      (await loadLockStates(context, callerStationId(context)))(readDeviceNumber(context)),
  },
  {
    ...DEVICE_ROUTE,
    method: 'POST',
    path: `${DEVICE}/heartbeats`,
    idempotency: 'inTransaction',
    describe: ({ catalog, t }) => describeUpload('设备心跳', heartbeatForm(catalog), t, LOCK_STATE),
    handle: (context) =>
      receiveHeartbeats(context, callerStationId(context), parseRecordList(context.request.body)),
  },
  ...Object.entries(UPLOAD_TYPES).map(([name, uploadType]): Route => ({
    ...DEVICE_ROUTE,
    method: 'POST',
    path: `${DEVICE}/${name}`,
    idempotency: 'inTransaction',
    describe: ({ catalog, t }) =>
      describeUpload(
        getOrThrow(catalog.entities, uploadType.kind.entity).title,
        buildRecordForm(catalog, uploadType.kind),
        t,
      ),
    handle: (context) =>
      uploadRecords(
        context,
        uploadType,
        callerStationId(context),
        'device',
        parseRecordList(context.request.body),
      ),
  })),
];

/** Records from the desk get the server's current time, and each is logged under the clerk's name. */
function recordAtDesk(context: RequestContext, uploadType: UploadType): Promise<UploadReply> {
  const { kind } = uploadType;
  const records = parseRecordList(context.request.body);
  const times = zipObject(
    kind.times,
    kind.times.map(() => formatInstant(context.now)),
  );
  return runInTransaction(context, async (transaction) => {
    const reply = await uploadRecords(
      transaction,
      uploadType,
      callerStationId(context),
      'desk',
      records.map((record) =>
        isObject(record) ? { ...omitBy(record, (_, key) => /time$/i.test(key)), ...times } : record,
      ),
    );
    const stored = records.filter((_, index) => reply.results[index]?.status === 'stored') as JsonObject[];
    const { title } = getOrThrow(context.catalog.entities, kind.entity);
    await writeAuditLog(
      transaction,
      stored.map(({ cylinderBarcode }) => ({
        action: 'desk',
        entity: kind.entity,
        pageTitle: '充装工作台',
        auditAction: title,
        label: String(cylinderBarcode),
      })),
    );
    return reply;
  });
}

const DESK_ROUTE = {
  access: 'signedIn',
  permits: ({ catalog, caller }: Context): boolean =>
    caller.kind === 'station' && some(grantedPages(catalog, caller), { screen: DESK_SCREEN }),
} as const;

export const deskRoutes: Route[] = [
  {
    ...DESK_ROUTE,
    method: 'GET',
    path: `${DESK}/permit`,
    handle: (context) => handlePermitRequest(context, true),
  },
  ...Object.entries(UPLOAD_TYPES).map(([name, uploadType]): Route => ({
    ...DESK_ROUTE,
    method: 'POST',
    path: `${DESK}/${name}`,
    idempotency: 'inTransaction',
    handle: (context) => recordAtDesk(context, uploadType),
  })),
];
