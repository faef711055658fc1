/** Runs a background export or import with its owner's current permissions, and records the result in the job's row. */
import { phrase } from '../../schema/phrase.ts';
import { pageExport } from '../export/page-export.ts';
import { notAllowed } from '../http/call.ts';
import type { Asking } from '../http/page-query.ts';
import { importChoices } from '../import/choices.ts';
import { importFile, type ImportOutcome } from '../import/import-file.ts';
import { importReply, refusedRowsWorkbook } from '../import/report.ts';
import { type Context, contextFor, type Platform, withTerms } from '../platform.ts';
import { Params } from '../query/params.ts';
import { Outage, Refusal } from '../refusal.ts';
import type { Run } from './desk.ts';
import { changeRun, type Changes, ending, type Requested } from './job-table.ts';
import { keepFile } from './keep-file.ts';

/** Throws if this run no longer owns the job. That rolls an import back, so a file is never imported twice. */
async function finish(
  { db, platform }: Context,
  run: Run,
  outcome: string,
  changes: Changes & { result?: string },
): Promise<void> {
  try {
    if (await changeRun(db, run, { ...run.progress, ...ending('done', outcome), percent: 100, ...changes }))
      return;
    run.withdrawal.abort();
    run.withdrawal.signal.throwIfAborted();
  } catch (error) {
    // After a lost connection the update may have committed, and then the row refers to the file.
    if (changes.result && !(error instanceof Outage)) await platform.files.remove(changes.result);
    throw error;
  }
}

async function runExport(asking: Asking, { subject }: Requested, run: Run): Promise<void> {
  const page = asking.catalog.pages.get(subject);
  if (!page?.hasSource) throw notAllowed(asking);
  const workbook = await pageExport(asking, page)((progress) => (run.progress = progress));
  const result = await asking.platform.files
    .putFile(String(workbook.path), 'xlsx')
    .finally(() => workbook.destroy());
  const outcome = asking.t('已导出 {count} 行', { count: run.progress.done ?? 0 });
  await finish(asking, run, outcome, { result });
}

async function runImport(asking: Asking, job: Requested, run: Run, signal: AbortSignal): Promise<void> {
  const { files } = asking.platform;
  const entity = asking.catalog.entities.get(job.subject);
  if (!entity) throw notAllowed(asking);
  const conclude = async (outcome: ImportOutcome, writing: Context): Promise<void> => {
    const reply = importReply(outcome, asking);
    const counts = { accepted: reply.accepted, unchanged: reply.unchanged, rejected: reply.rejected.length };
    const said = asking.t('已导入 {accepted} 行，{unchanged} 行已存在，{rejected} 行未导入', counts);
    const result = counts.rejected
      ? await keepFile(files, refusedRowsWorkbook(outcome, asking), 'xlsx')
      : undefined;
    const total = outcome.drafts.length;
    await finish(writing, run, said, { reply, result, done: total, total });
  };
  run.progress = { step: 'reading' };
  await importFile(asking, entity, {
    ...importChoices(asking, entity),
    file: { name: job.fileName, bytes: (await files.get(job.upload)).content },
    dryRun: false,
    signal,
    conclude,
    onProgress(progress) {
      signal.throwIfAborted();
      run.progress = progress;
    },
  });
  await files.remove(job.upload);
}

export async function carryOut(
  platform: Platform,
  job: Requested,
  run: Run,
  signal: AbortSignal,
): Promise<void> {
  const { params, language, address, operator } = job.request;
  await platform.configuration.refresh(platform.database.sql);
  const owner = job.login && (await platform.parts.findCaller?.(platform, job.login));
  if (!owner) throw new Refusal('forbidden', phrase('提交任务的账号已停用'));
  const context = withTerms(contextFor(platform, { ...owner, operator }, language, address), { signal });
  const asking = { ...context, params: new Params(params) };
  return job.kind === 'export' ? runExport(asking, job, run) : runImport(asking, job, run, signal);
}
