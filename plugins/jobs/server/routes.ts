/** The routes for following, cancelling and retrying one's own job. */
import {
  JOB_REPLY,
  JOBS,
  type Message,
  msg,
  ownJobs,
  type Route,
  type RouteDescription,
  WORKBOOK,
} from 'qiping/plugin';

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
  route('GET', `${JOBS}/:id`, msg('任务的状态和进度'), ownJobs.status),
  route('GET', `${JOBS}/:id/result`, msg('下载任务的结果'), ownJobs.download, { files: [WORKBOOK] }),
  {
    ...route('POST', `${JOBS}/:id/cancel`, msg('取消任务'), ownJobs.cancel, TRANSITION_REPLY),
    idempotency: 'byHandler',
  },
  route('POST', `${JOBS}/:id/retry`, msg('重试'), ownJobs.retry, TRANSITION_REPLY),
];
