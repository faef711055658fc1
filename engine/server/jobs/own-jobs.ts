/** Lets a user follow, cancel and retry their own job. The job's id is the path's `:id`. */
import type { Readable } from 'node:stream';
import { sql } from 'kysely';
import { find } from 'lodash-es';
import { getOrThrow } from '../../schema/fields.ts';
import { msg } from '../../schema/messages.ts';
import type { WriteEndpoint } from '../../schema/model.ts';
import { JOBS, JOBS_PAGE } from '../../schema/protocol.ts';
import type { JobView } from '../../schema/view/job-view.ts';
import { queryRows } from '../database/database.ts';
import { RequestError, rowNotFound } from '../errors.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { rememberRequester } from './enqueue.ts';
import { JOB_TABLE, readJob } from './job-table.ts';
import { type JobRun, runningJobsOf } from './running-jobs.ts';
import { Params } from '../params.ts';
import type { Authenticate } from '../plugin.ts';
import { type RequestContext, sendWorkbook } from '../request-context.ts';
import { runAction } from '../write/run-action.ts';
import { keepJob, queueJob } from './job-effects.ts';

const [STATUS, CANCEL] = [`${JOBS}/:id`, `${JOBS}/:id/cancel`];

const idOf = ({ segments }: RequestContext): number => new Params(segments).requiredId('id');

function findRun(context: RequestContext): JobRun | undefined {
  return find([...runningJobsOf(context.runtime).runs], { id: idOf(context), login: context.caller.login });
}

/**
 * An import holds the embedded database's one connection, so that no session can be looked up. Its owner can still
 * follow and cancel it, with the token that they last used for that.
 */
const authenticateDuringImport: Authenticate = (token, runtime, { path }) => {
  const { requesters, runs } = runningJobsOf(runtime);
  const { caller } = find([...requesters.values()], { token }) ?? {};
  const isKnown =
    caller &&
    (path === STATUS || path === CANCEL) &&
    find([...runs], { kind: 'import', login: caller.login });
  return Promise.resolve(isKnown ? caller : undefined);
};

async function readOwnJob(context: RequestContext): Promise<JobView> {
  const job = await readJob(context.db, idOf(context), context.caller);
  if (!job) throw rowNotFound();
  rememberRequester(context);
  return job;
}

function status(context: RequestContext): JobView | Promise<JobView> {
  const run = context.runtime.database.isEmbedded && findRun(context);
  return run ? { id: run.id, kind: run.kind, state: 'running', ...run.progress } : readOwnJob(context);
}

/** Runs the page's action of that name, with its checks and its log entry. */
async function runJobAction(context: RequestContext, name: string): Promise<JobView> {
  await readOwnJob(context);
  const page = getOrThrow(context.catalog.pages, JOBS_PAGE);
  await runAction(context, { page, action: find(page.rowActions, { name }) } as WriteEndpoint, {
    id: idOf(context),
  });
  const job = await readOwnJob(context);
  runningJobsOf(context.runtime).wake?.();
  return job;
}

/**
 * A run that is stopped while its row still says "running" would be restarted, so the row is changed first. On the
 * embedded database the run must stop first, to free the one connection.
 */
async function cancel(context: RequestContext): Promise<JobView> {
  if (context.runtime.database.isEmbedded) findRun(context)?.cancellation.abort();
  const job = await idempotent(context, (keyed) => runJobAction(keyed, 'cancel'));
  findRun(context)?.cancellation.abort();
  return job;
}

async function download(context: RequestContext): Promise<Readable> {
  const { db, caller, runtime, t } = context;
  const [job] = await queryRows<{ kind: string; title: string; result: string }>(
    db,
    sql`select kind, title, result from ${JOB_TABLE}
      where id = ${idOf(context)} and login = ${caller.login} and result is not null and expire_time > now()`,
  );
  if (!job) throw new RequestError('notFound', msg('没有可下载的结果：任务不存在、尚未完成，或已过保留期'));
  const workbook = await runtime.files.stream(job.result);
  return sendWorkbook(context, t(job.kind === 'import' ? '未导入的行' : job.title), workbook);
}

/** The handlers behind the routes of background jobs, and the effects of the actions on their page. */
export const ownJobs = {
  status,
  download,
  cancel,
  retry: (context: RequestContext) => runJobAction(context, 'retry'),
  authenticateDuringImport,
  effects: { keepJob, queueJob },
};
