import type { Entity } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { BACKGROUND, UPLOAD_LIMITS } from '../../schema/protocol.ts';
import type { ImportProgress, ImportReply } from '../../schema/view/views.ts';
import { importChoices } from '../import/choices.ts';
import { givenValues, importableRows, importFile } from '../import/import-file.ts';
import { importReply, refusedRowsWorkbook } from '../import/report.ts';
import { tooManyBytes } from '../import/sheet.ts';
import { templateWorkbook } from '../import/template.ts';
import { askForImport } from '../jobs/ask.ts';
import { Refusal } from '../refusal.ts';
import { type Call, notFound, type Route, sendWorkbook } from './call.ts';
import { withProgress, type Work } from './progress.ts';
import { uploadOf } from './uploads.ts';

const OPTIONS = ['dryRun', 'previewRows', 'refusedRows', 'issue', 'sheet', 'map', 'progress', BACKGROUND];

function importedEntity(call: Call): Entity {
  const entity = call.catalog.entities.get(call.segments.entity ?? '');
  if (!entity) throw notFound(call);
  importableRows(call, entity);
  return entity;
}

async function receive(call: Call): Promise<unknown> {
  const { params, t } = call;
  const entity = importedEntity(call);
  const givenNames = entity.given.map(({ name }) => name);
  params.refuseOthersThan([...OPTIONS, ...givenNames]);
  const wantsRefused = params.flag('refusedRows');
  const dryRun = params.flag('dryRun') || wantsRefused;
  const previewRows = dryRun ? (params.count('previewRows') ?? Infinity) : undefined;
  const choices = importChoices(call, entity);
  const isBackground = params.flag(BACKGROUND);
  if (isBackground && (dryRun || params.flag('progress')))
    throw new Refusal(
      'badRequest',
      phrase('{name} 不能与 dryRun、refusedRows 或 progress 同用', { name: BACKGROUND }),
    );
  const file = await uploadOf(call, UPLOAD_LIMITS.megabytes, tooManyBytes);
  if (isBackground) {
    await givenValues(call, entity, choices.given);
    return askForImport(call, entity, file);
  }
  const order = { ...choices, dryRun, file };
  if (wantsRefused)
    return sendWorkbook(
      call,
      t('未导入的行'),
      refusedRowsWorkbook(await importFile(call, entity, order), call),
    );
  const run: Work<ImportReply, ImportProgress> = async (onProgress) =>
    importReply(await importFile(call, entity, { ...order, onProgress }), call, previewRows);
  return withProgress(call, run);
}

export const importRoutes: Route[] = [
  { method: 'POST', path: '/api/import/:entity', access: 'signedIn', handle: receive },
  {
    method: 'GET',
    path: '/api/import/:entity/template',
    access: 'signedIn',
    async handle(call) {
      const entity = importedEntity(call);
      const workbook = await templateWorkbook(
        call,
        entity,
        call.catalog.pages.get(call.params.one('Page') ?? ''),
      );
      return sendWorkbook(call, call.t('{title}导入模板', { title: call.t(entity.title) }), workbook);
    },
  },
];
