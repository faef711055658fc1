import { buffer } from 'node:stream/consumers';
import { pick, reject } from 'lodash-es';
import { storable } from '../../../engine/schema/field-types/text.ts';
import { refusedRowsWorkbook } from '../../../engine/server/import/report.ts';
import type { ImportHook } from '../../../engine/server/plugin.ts';
import { isSound } from '../../../engine/server/write/draft.ts';
import { addRows, storedWith } from '../../../engine/server/write/revise.ts';

/** Records the outcome of each imported file, with its rejected rows as a workbook. */
export const recordImport: ImportHook = async (outcome, writing) => {
  const { entity, drafts, unchanged, given, fileName } = outcome;
  const rejected = reject(drafts, isSound).length;
  const [station] = await storedWith(writing, 'station', 'id', [given.stationId]);
  const workbook =
    rejected > 0 ? await buffer(refusedRowsWorkbook(outcome, writing, { isShared: true })) : undefined;
  await addRows(writing, 'importBatch', [
    {
      ...pick(given, 'stationId', 'institutionId'),
      fileName: storable(fileName).slice(0, 200) || '-',
      subject: entity.title,
      divisionCode: station?.divisionCode ?? writing.catalog.region.code,
      accepted: drafts.filter((draft) => isSound(draft) && !unchanged.has(draft)).length,
      unchanged: [...unchanged].filter(isSound).length,
      rejected,
      refusedRows: workbook && (await writing.platform.files.put(workbook, 'xlsx')),
    },
  ]);
};
