import { buffer } from 'node:stream/consumers';
import { pick, reject } from 'lodash-es';
import {
  findStoredRows,
  type ImportHook,
  insertUnchecked,
  isValidDraft,
  stripUnstorable,
  withoutScope,
} from 'qiping/plugin';

/** Records the outcome of each imported file, with its rejected rows as a workbook. */
export const recordImport: ImportHook = async (outcome, context) => {
  const { entity, drafts, unchanged, given, fileName } = outcome;
  const rejected = reject(drafts, isValidDraft).length;
  const [station] = await findStoredRows(
    withoutScope(context, "the batch takes its station's details"),
    'station',
    'id',
    [given.stationId],
  );
  const workbook = rejected > 0 ? await buffer(outcome.rejectedRowsWorkbook()) : undefined;
  await insertUnchecked(context, 'importBatch', [
    {
      ...pick(given, 'stationId', 'institutionId'),
      fileName: stripUnstorable(fileName).slice(0, 200) || '-',
      subject: entity.title,
      divisionCode: station?.divisionCode ?? context.catalog.region.code,
      accepted: drafts.filter((draft) => isValidDraft(draft) && !unchanged.has(draft)).length,
      unchanged: [...unchanged].filter(isValidDraft).length,
      rejected,
      refusedRows: workbook && (await context.runtime.files.put(workbook, 'xlsx')),
    },
  ]);
};
