import { compact } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { named } from '../../../engine/schema/fields.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { type Call, expectGranted } from '../../../engine/server/http/call.ts';
import { uploadOf } from '../../../engine/server/http/uploads.ts';
import { idempotent } from '../../../engine/server/idempotency/idempotent.ts';
import { saveReply } from '../../../engine/server/idempotency/record.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { noSuchRow, Refusal } from '../../../engine/server/refusal.ts';
import { logWritten } from '../../../engine/server/write/describe.ts';
import { draftOf, inTransaction } from '../../../engine/server/write/draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { saveAll } from '../../../engine/server/write/save.ts';
import { defaultsOf } from '../../../engine/server/write/store.ts';
import { BOUNDARY_LIMITS, mapAreaOf, type UploadReply } from '../protocol.ts';
import { areaOf } from './areas.ts';
import { type Area, readBoundaries } from './geojson.ts';

const PAGE = 'Setting/Boundaries';

/** Replaces the area's boundaries with those in the file, and keeps its settings. */
export async function storeBoundaries(context: Context, area: Area, bytes: Buffer): Promise<UploadReply> {
  const { catalog, platform, t } = context;
  const { boundaries, warnings } = readBoundaries(bytes, area);
  const shapeCount = boundaries.features.length;
  const content = await platform.files.put(JSON.stringify(boundaries), 'json');
  const entity = named(catalog.entities, 'boundary');
  return inTransaction(context, entity, async (writing) => {
    const [before] = await storedWith(writing, entity.name, 'divisionCode', [area.code]);
    const draft = draftOf(
      { ...(before ?? defaultsOf(entity)), divisionCode: area.code, content, shapeCount },
      before,
    );
    const written = compact(await saveAll(writing, [draft]));
    await logWritten(writing, written, {
      action: `${PAGE}/upload`,
      place: entity.title,
      deed: '上传边界文件',
    });
    if (!before?.reviewNumber) warnings.push(phrase('请在“编辑”中填写这份地图的审图号'));
    else if (written.length > 0) warnings.push(phrase('边界已更换，请核对审图号'));
    return saveReply({ shapeCount, warnings: warnings.map((warning) => t(warning)) }, writing);
  });
}

/** Whoever may edit a region's map settings may replace its boundaries. */
export async function uploadBoundaries(call: Call): Promise<UploadReply> {
  const { caller, catalog, db, params } = call;
  expectGranted(call, named(catalog.pages, PAGE), 'edit');
  params.refuseOthersThan(['DivisionCode']);
  const area = await areaOf(db, params.required('DivisionCode'));
  if (!reaches(caller, area.code)) throw noSuchRow();
  if (mapAreaOf(area.code) !== area.code)
    throw new Refusal('badRequest', phrase('区县使用所在市的地图，请为市或省上传边界'));
  const limit = BOUNDARY_LIMITS.megabytes;
  const { bytes } = await uploadOf(
    call,
    limit,
    () => new Refusal('tooLarge', phrase('文件不能超过 {limit} MB', { limit })),
  );
  return idempotent(call, (keyed) => storeBoundaries(keyed, area, bytes), { file: bytes });
}
