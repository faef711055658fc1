import type { Page, Report, AggregateMeasure } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';

/**
 * Finds a count measure that code relies on, even if no column shows it. If a patch has removed it, this throws, since
 * a zero would be misleading.
 */
export function findCountMeasure(
  { id, report }: Page,
  name: string,
): { report: Report; tally: AggregateMeasure } {
  const tally = report?.measures.get(name);
  if (report && tally?.kind === 'count') return { report, tally };
  throw new RequestError('conflict', msg('报表 {id} 没有计数项 {name}，请联系管理员', { id, name }));
}
