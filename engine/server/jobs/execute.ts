/** Runs a background export or import with its owner's current permissions, and records the result in the job's row. */
import { msg } from '../../schema/messages.ts';
import { prepareExport } from '../export/page-export.ts';
import { notAllowed, type ParamsContext } from '../request-context.ts';
import { parseImportParams } from '../import/import-params.ts';
import { importFile, type ImportResult } from '../import/import-file.ts';
import { buildImportReply, buildRejectedRowsWorkbook } from '../import/import-reply.ts';
import { type Context, createContext, type Runtime, withQueryOptions } from '../runtime.ts';
import { Params } from '../params.ts';
import { DatabaseUnavailableError, RequestError } from '../errors.ts';
import type { JobRun } from './running-jobs.ts';
import { updateRun, type JobChanges, endChanges, type RequestedJob } from './job-table.ts';
import { storeJobFile } from './store-job-file.ts';

/** Throws if this run no longer owns the job. That rolls an import back, so a file is never imported twice. */
async function finish(
  { db, runtime }: Context,
  run: JobRun,
  outcome: string,
  changes: JobChanges & { result?: string },
): Promise<void> {
  try {
    if (
      await updateRun(db, run, { ...run.progress, ...endChanges('done', outcome), percent: 100, ...changes })
    )
      return;
    run.cancellation.abort();
    run.cancellation.signal.throwIfAborted();
  } catch (error) {
    // After a lost connection the update may have committed, and then the row refers to the file.
    if (changes.result && !(error instanceof DatabaseUnavailableError))
      await runtime.files.remove(changes.result);
    throw error;
  }
}

async function runExport(context: ParamsContext, { subject }: RequestedJob, run: JobRun): Promise<void> {
  const page = context.catalog.pages.get(subject);
  if (!page?.hasSource) throw notAllowed(context);
  const workbook = await prepareExport(context, page)((progress) => (run.progress = progress));
  const result = await context.runtime.files
    .putFile(String(workbook.path), 'xlsx')
    .finally(() => workbook.destroy());
  const outcome = context.t('已导出 {count} 行', { count: run.progress.done ?? 0 });
  await finish(context, run, outcome, { result });
}

async function runImport(
  context: ParamsContext,
  job: RequestedJob,
  run: JobRun,
  signal: AbortSignal,
): Promise<void> {
  const { files } = context.runtime;
  const entity = context.catalog.entities.get(job.subject);
  if (!entity) throw notAllowed(context);
  const recordResult = async (outcome: ImportResult, transaction: Context): Promise<void> => {
    const reply = buildImportReply(outcome, context);
    const counts = { accepted: reply.accepted, unchanged: reply.unchanged, rejected: reply.rejected.length };
    const summary = context.t('已导入 {accepted} 行，{unchanged} 行已存在，{rejected} 行未导入', counts);
    const result = counts.rejected
      ? await storeJobFile(files, buildRejectedRowsWorkbook(outcome, context), 'xlsx')
      : undefined;
    const total = outcome.drafts.length;
    await finish(transaction, run, summary, { reply, result, done: total, total });
  };
  run.progress = { step: 'reading' };
  await importFile(context, entity, {
    ...parseImportParams(context, entity),
    file: { name: job.fileName, bytes: (await files.get(job.upload)).content },
    dryRun: false,
    signal,
    beforeCommit: recordResult,
    onProgress(progress) {
      signal.throwIfAborted();
      run.progress = progress;
    },
  });
  await files.remove(job.upload);
}

export async function executeJob(
  runtime: Runtime,
  job: RequestedJob,
  run: JobRun,
  signal: AbortSignal,
): Promise<void> {
  const { params, language, address, operator } = job.request;
  await runtime.configuration.refresh(runtime.database.sql);
  const owner = job.login && (await runtime.registry.findCaller?.(runtime, job.login));
  if (!owner) throw new RequestError('forbidden', msg('提交任务的账号已停用'));
  const asOwner = createContext(runtime, { ...owner, operator }, language, address);
  const context = { ...withQueryOptions(asOwner, { signal }), params: new Params(params) };
  return job.kind === 'export' ? runExport(context, job, run) : runImport(context, job, run, signal);
}
