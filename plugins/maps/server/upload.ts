import {
  assertGranted,
  canManageRegion,
  changesAny,
  type Context,
  createDraft,
  findStoredRows,
  getOrThrow,
  idempotent,
  inWriteTransaction,
  msg,
  newRowValues,
  readUpload,
  type RequestContext,
  RequestError,
  rowNotFound,
  saveAndLog,
  saveReply,
  withoutScope,
} from 'qiping/plugin';
import { BOUNDARY_LIMITS, mapAreaOf, type UploadReply } from '../protocol.ts';
import { readMapArea } from './areas.ts';
import { type Area, parseBoundaries } from './geojson.ts';

const PAGE = 'Setting/Boundaries';

/** Replaces the area's boundaries with those in the file, and keeps its settings. */
export async function storeBoundaries(context: Context, area: Area, bytes: Buffer): Promise<UploadReply> {
  const { catalog, runtime, t } = context;
  const { boundaries, warnings } = parseBoundaries(bytes, area);
  const shapeCount = boundaries.features.length;
  const content = await runtime.files.put(JSON.stringify(boundaries), 'json');
  const entity = getOrThrow(catalog.entities, 'boundary');
  return inWriteTransaction(context, entity, async (transaction) => {
    const [before] = await findStoredRows(
      withoutScope(transaction, 'the right to this division has been checked'),
      entity.name,
      'divisionCode',
      [area.code],
    );
    const draft = createDraft(
      { ...(before ?? newRowValues(transaction, entity.name)), divisionCode: area.code, content, shapeCount },
      before,
    );
    const isChanged = changesAny(draft, 'content');
    await saveAndLog(transaction, [draft], {
      action: `${PAGE}/upload`,
      pageTitle: entity.title,
      auditAction: '上传边界文件',
    });
    if (!before?.reviewNumber) warnings.push(msg('请在“编辑”中填写这份地图的审图号'));
    else if (isChanged) warnings.push(msg('边界已更换，请核对审图号'));
    return saveReply({ shapeCount, warnings: warnings.map((warning) => t(warning)) }, transaction);
  });
}

/** Whoever may edit a region's map settings may replace its boundaries. */
export async function uploadBoundaries(context: RequestContext): Promise<UploadReply> {
  const { caller, catalog, db, params } = context;
  assertGranted(context, getOrThrow(catalog.pages, PAGE), 'edit');
  params.rejectUnknown(['DivisionCode']);
  const area = await readMapArea(db, params.required('DivisionCode'));
  if (!canManageRegion(caller, area.code)) throw rowNotFound();
  if (mapAreaOf(area.code) !== area.code)
    throw new RequestError('badRequest', msg('区县使用所在市的地图，请为市或省上传边界'));
  const limit = BOUNDARY_LIMITS.megabytes;
  const { bytes } = await readUpload(
    context,
    limit,
    () => new RequestError('tooLarge', msg('文件不能超过 {limit} MB', { limit })),
  );
  return idempotent(context, (idempotentContext) => storeBoundaries(idempotentContext, area, bytes), {
    file: bytes,
  });
}
