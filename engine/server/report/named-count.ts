import type { Page, Report, Tally } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';

/**
 * Finds a count measure that code relies on, even if no column shows it. If a patch has removed it, this throws, since
 * a zero would be misleading.
 */
export function countIn({ id, report }: Page, name: string): { report: Report; tally: Tally } {
  const tally = report?.measures.get(name);
  if (report && tally?.kind === 'count') return { report, tally };
  throw new Refusal('conflict', phrase('报表 {id} 没有计数项 {name}，请联系管理员', { id, name }));
}
