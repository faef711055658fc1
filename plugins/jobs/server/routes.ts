/** The routes for following, cancelling and retrying one's own job. */
import type { Readable } from 'node:stream';
import { sql } from 'kysely';
import { find } from 'lodash-es';
import {
  type Authenticate,
  getOrThrow,
  idempotent,
  JOB_REPLY,
  JOB_TABLE,
  type JobRun,
  JOBS,
  JOBS_PAGE,
  type JobView,
  type Message,
  msg,
  queryRows,
  readJob,
  rememberRequester,
  type RequestContext,
  RequestError,
  RequestParams,
  type Route,
  type RouteDescription,
  rowNotFound,
  runAction,
  runningJobsOf,
  sendWorkbook,
  WORKBOOK,
  type WriteEndpoint,
} from 'qiping/plugin';

const [STATUS, CANCEL] = [`${JOBS}/:id`, `${JOBS}/:id/cancel`];

const idOf = ({ segments }: RequestContext): number => new RequestParams(segments).requiredId('id');

function findRun(context: RequestContext): JobRun | undefined {
  return find([...runningJobsOf(context.runtime).runs], { id: idOf(context), login: context.caller.login });
}

/**
 * An import holds the embedded database's one connection, so that no session can be looked up. Its owner can still
 * follow and cancel it, with the token that they last used for that.
 */
export const authenticateDuringImport: Authenticate = (token, runtime, { path }) => {
  const { requesters: askers, runs } = runningJobsOf(runtime);
  const { caller } = find([...askers.values()], { token }) ?? {};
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

function route(
  method: Route['method'],
  path: string,
  summary: Message,
  handle: Route['handle'],
  answer: Partial<RouteDescription> = { replies: [JOB_REPLY] },
): Route {
  const describe: Route['describe'] = ({ t }) => ({
    tag: t('后台任务'),
    summary: t(summary),
    errors: [404],
    ...answer,
  });
  return { method, path, access: 'signedIn', idempotency: 'inTransaction', describe, handle };
}

const TRANSITION_REPLY = { replies: [JOB_REPLY], errors: [404, 409] };

export const jobRoutes: Route[] = [
  route('GET', STATUS, msg('任务的状态和进度'), status),
  route('GET', `${JOBS}/:id/result`, msg('下载任务的结果'), download, { files: [WORKBOOK] }),
  { ...route('POST', CANCEL, msg('取消任务'), cancel, TRANSITION_REPLY), idempotency: 'byHandler' },
  route(
    'POST',
    `${JOBS}/:id/retry`,
    msg('重试'),
    (context) => runJobAction(context, 'retry'),
    TRANSITION_REPLY,
  ),
];
