/** The errors shown when a bulk action stops before its last row. */
import { filter } from 'lodash-es';
import type { Progress, WriteReply } from '../../schema/view/views.ts';
import { ApiError } from '../api.ts';
import { t } from '../language.ts';

/** The server stopped, and reported which rows it had processed. */
export function interruptedError({ results = [], interrupted }: WriteReply): ApiError {
  const Message = t(
    '处理中断：共 {total} 条，已处理 {done} 条。再提交一次可继续处理其余的，不会重复。原因：{cause}',
    {
      total: results.length,
      done: filter(results, { status: 'done' }).length,
      cause: interrupted?.Message ?? '',
    },
  );
  return new ApiError(503, { code: 'interrupted', Message });
}

/** The connection was lost, so only the last progress report is known. */
export function connectionLostError({ status, reply }: ApiError, { done, total }: Progress): ApiError {
  const Message = t(
    '连接中断：共 {total} 条，前 {done} 条已经过处理，其余的结果未知。再提交一次可继续并查看每条的结果，不会重复',
    { done, total },
  );
  return new ApiError(status, { ...reply, Message });
}
