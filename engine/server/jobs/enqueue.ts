/** Queues an export or an import as a background job. */
import { sql } from 'kysely';
import { PUBLIC } from '../../schema/caller.ts';
import { stripUnstorable } from '../../schema/field-types/text.ts';
import type { Entity, Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { JOB_LIMITS } from '../../schema/protocol.ts';
import type { JobView } from '../../schema/view/job-view.ts';
import { toStoredText } from '../../schema/translations.ts';
import { runInTransaction } from '../audit-log.ts';
import { queryRows, acquireAdvisoryLock } from '../database/database.ts';
import { type RequestContext, languageOf, notAllowed, bearerTokenOf } from '../request-context.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { KeyTakenError, saveReply } from '../idempotency/record.ts';
import type { ImportOptions } from '../import/import-file.ts';
import type { Context } from '../runtime.ts';
import { RequestError } from '../errors.ts';
import { runningJobsOf } from './running-jobs.ts';
import { JOB_TABLE, type JobRequest } from './job-table.ts';
import { storeJobFile } from './store-job-file.ts';

interface NewJob extends Pick<JobView, 'kind'> {
  title: string;
  subject: string;
  fileName?: string;
  upload?: string;
}

/** Call it in the transaction that has just queued one of the caller's jobs. */
export async function assertWithinJobLimit({ db, caller }: Context): Promise<void> {
  await acquireAdvisoryLock(db, `jobs of ${caller.login}`);
  const open = await queryRows(
    db,
    sql`select id from ${JOB_TABLE} where login = ${caller.login} and state in ('waiting', 'running')`,
  );
  if (open.length <= JOB_LIMITS.open) return;
  throw new RequestError(
    'tooManyRequests',
    msg('您已有 {limit} 个未完成的后台任务，请等它们完成，或先取消一个', { limit: JOB_LIMITS.open }),
  );
}

export function rememberRequester({ runtime, caller, request }: RequestContext): void {
  if (runtime.database.isEmbedded)
    runningJobsOf(runtime).requesters.set(caller.login, { token: bearerTokenOf(request), caller });
}

async function enqueueJob(
  context: RequestContext,
  { kind, title, subject, fileName, upload }: NewJob,
): Promise<JobView> {
  const { caller, address, request } = context;
  const jobRequest: JobRequest = {
    params: context.params.asObject(),
    language: languageOf(request),
    operator: caller.operator,
    address,
  };
  const job = await runInTransaction(context, async (transaction) => {
    const [row] = await queryRows<{ id: number }>(
      transaction.db,
      sql`insert into ${JOB_TABLE} (kind, title, subject, file_name, upload, login, request, state, time)
        values (${kind}, ${toStoredText(context.catalog, title)}, ${subject}, ${fileName}, ${upload}, ${caller.login},
          ${JSON.stringify(jobRequest)}::text::json, 'waiting', now())
        returning id`,
    );
    await assertWithinJobLimit(transaction);
    return saveReply<JobView>({ id: row?.id ?? 0, kind, state: 'waiting' }, transaction);
  });
  rememberRequester(context);
  runningJobsOf(context.runtime).wake?.();
  return job;
}

export function enqueueExport(context: RequestContext, { id, title }: Page): Promise<JobView> {
  if (context.caller.kind === PUBLIC) throw notAllowed(context);
  return idempotent(context, (keyedContext) =>
    enqueueJob(keyedContext, { kind: 'export', title, subject: id }),
  );
}

export async function enqueueImport(
  context: RequestContext,
  entity: Entity,
  file: ImportOptions['file'],
): Promise<JobView> {
  const { files } = context.runtime;
  const upload = await storeJobFile(files, [file.bytes], 'bin');
  const fileName = stripUnstorable(file.name);
  try {
    return await enqueueJob(context, {
      kind: 'import',
      title: entity.title,
      subject: entity.name,
      fileName,
      upload,
    });
  } catch (error) {
    if (error instanceof RequestError || error instanceof KeyTakenError) await files.remove(upload);
    throw error;
  }
}
