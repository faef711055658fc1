import { memoize } from 'lodash-es';
import type { Entity } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { BACKGROUND, UPLOAD_LIMITS } from '../../schema/protocol.ts';
import type { ImportProgress, ImportReply } from '../../schema/view/views.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { saveReply } from '../idempotency/record.ts';
import { parseImportParams } from '../import/import-params.ts';
import {
  givenValues,
  importableRows,
  importFile,
  type ImportOptions,
  type ImportResult,
} from '../import/import-file.ts';
import { buildImportReply, buildRejectedRowsWorkbook } from '../import/import-reply.ts';
import { tooManyBytes } from '../import/sheet.ts';
import { buildTemplateWorkbook } from '../import/template.ts';
import { enqueueImport } from '../jobs/enqueue.ts';
import { RequestError } from '../errors.ts';
import { type RequestContext, notFound, type Route, sendWorkbook } from '../request-context.ts';
import { withProgress } from './progress.ts';
import { readUpload } from './uploads.ts';

const OPTIONS = [
  'dryRun',
  'previewRows',
  'refusedRows',
  'issue',
  'sheet',
  'skipHidden',
  'map',
  'progress',
  BACKGROUND,
];

function importedEntity(context: RequestContext): Entity {
  const entity = context.catalog.entities.get(context.segments.entity ?? '');
  if (!entity) throw notFound(context);
  importableRows(context, entity);
  return entity;
}

async function handleImport(context: RequestContext): Promise<unknown> {
  const { params, t } = context;
  const entity = importedEntity(context);
  const givenNames = entity.importGivenFields.map(({ name }) => name);
  params.rejectUnknown([...OPTIONS, ...givenNames]);
  const wantsRefused = params.flag('refusedRows');
  const dryRun = params.flag('dryRun') || wantsRefused;
  const previewRows = dryRun ? (params.count('previewRows') ?? Infinity) : undefined;
  const choices = parseImportParams(context, entity);
  const isBackground = params.flag(BACKGROUND);
  if (isBackground && (dryRun || params.flag('progress')))
    throw new RequestError(
      'badRequest',
      msg('{name} 不能与 dryRun、refusedRows 或 progress 同用', { name: BACKGROUND }),
    );
  const file = await readUpload(context, UPLOAD_LIMITS.megabytes, tooManyBytes);
  if (isBackground) {
    await givenValues(context, entity, choices.given);
    return idempotent(context, (keyedContext) => enqueueImport(keyedContext, entity, file), {
      file: file.bytes,
    });
  }
  const options = { ...choices, dryRun, file };
  if (wantsRefused)
    return sendWorkbook(
      context,
      t('未导入的行'),
      buildRejectedRowsWorkbook(await importFile(context, entity, options), context),
    );
  const replyTo = memoize((outcome: ImportResult) => buildImportReply(outcome, context, previewRows));
  const beforeCommit: ImportOptions['beforeCommit'] = async (outcome, transaction) => {
    if (transaction.idempotency) await saveReply(replyTo(outcome), transaction);
  };
  return withProgress<ImportReply, ImportProgress>(context, (onProgress) => {
    const run = async (keyedContext: RequestContext): Promise<ImportReply> =>
      replyTo(await importFile(keyedContext, entity, { ...options, onProgress, beforeCommit }));
    return dryRun ? run(context) : idempotent(context, run, { file: file.bytes });
  });
}

export const importRoutes: Route[] = [
  {
    method: 'POST',
    path: '/api/import/:entity',
    access: 'signedIn',
    idempotency: 'byHandler',
    handle: handleImport,
  },
  {
    method: 'GET',
    path: '/api/import/:entity/template',
    access: 'signedIn',
    async handle(context) {
      const entity = importedEntity(context);
      const workbook = await buildTemplateWorkbook(
        context,
        entity,
        context.catalog.pages.get(context.params.one('Page') ?? ''),
      );
      return sendWorkbook(
        context,
        context.t('{title}导入模板', { title: context.t(entity.title) }),
        workbook,
      );
    },
  },
];
