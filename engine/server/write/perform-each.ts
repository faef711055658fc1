/** Carries out a bulk action on the rows that can take it, and says of each row what became of it. */
import { chunk, sumBy, union, uniqBy } from 'lodash-es';
import type { Writer } from '../../schema/model.ts';
import { BULK_LIMITS } from '../../schema/protocol.ts';
import type { Progress, RowResult, WriteReply } from '../../schema/view/views.ts';
import { errorReplyOf } from '../http/error-reply.ts';
import type { Context } from '../platform.ts';
import { Refusal } from '../refusal.ts';
import { draftFromForm } from './form-draft.ts';
import { inputsOf } from './form.ts';
import { refuse } from './admit-form.ts';
import { carryOut, submissionFor } from './perform.ts';
import { findNamed, judgeRows } from './stored-rows.ts';

/** Each batch is a transaction, so that others get their turn and progress can be told. */
const BATCH = 500;

/** The writers are one action on several pages. Each row is carried out by the first page that has it. */
export async function performEach(
  context: Context,
  writers: [Writer, ...Writer[]],
  body: unknown,
  onProgress?: (progress: Progress) => void,
): Promise<WriteReply> {
  const submission = submissionFor(context, writers[0], body, BULK_LIMITS.each);
  const [{ action }] = writers;
  const writing = { ...context, entity: action.entity, action };
  // What is wrong with a transition's form is wrong for every row.
  if (action.transition)
    refuse(
      writing,
      'invalid',
      (await draftFromForm(writing, inputsOf(action, context.caller), submission.values)).problems,
    );
  const found = action.namedBy ? [...(await findNamed(writing, action.namedBy, submission.names))] : [];
  const all = union(
    submission.ids,
    found.flatMap(([, id]) => (id instanceof Refusal ? [] : id)),
  );
  const refusals = new Map<number, Refusal>();
  const replies: WriteReply[] = [];

  /** A rule or an effect refuses a whole batch, so the row to blame is found by halving. */
  async function attempt(writer: Writer, ids: number[]): Promise<void> {
    if (ids[0] === undefined) return;
    try {
      replies.push(await carryOut(context, writer, { ...submission, ids, names: [] }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (ids.length === 1) refusals.set(ids[0], error);
      else for (const half of chunk(ids, Math.ceil(ids.length / 2))) await attempt(writer, half);
    }
  }

  /** Gives the rows that the page does not have. */
  async function offer(writer: Writer, ids: number[]): Promise<number[]> {
    const judged = await judgeRows(context, writer, ids);
    for (const [place, id] of ids.entries()) {
      const each = judged[place];
      if (each instanceof Refusal) refusals.set(id, each);
      else refusals.delete(id);
    }
    const missing = ids.filter((id) => refusals.get(id)?.code === 'notFound');
    await attempt(
      writer,
      ids.filter((id) => !refusals.has(id)),
    );
    return missing;
  }

  for (const [index, ids] of chunk(all, BATCH).entries()) {
    onProgress?.({ done: index * BATCH, total: all.length });
    let sought = ids;
    for (const writer of writers) if (sought.length > 0) sought = await offer(writer, sought);
  }

  const resultOf = (row: number | Refusal, name?: string): RowResult => {
    const [id, refusal] = row instanceof Refusal ? [undefined, row] : [row, refusals.get(row)];
    return refusal
      ? { id, name, status: 'refused', ...errorReplyOf(refusal, context.t).body }
      : { id, name, status: 'done' };
  };
  const warnings = uniqBy(
    replies.flatMap((reply) => reply.warnings ?? []),
    'Message',
  );
  const secrets = replies.flatMap((reply) => reply.secrets ?? []);
  return {
    changed: sumBy(replies, 'changed'),
    results: [
      ...submission.ids.map((id) => resultOf(id)),
      ...found.map(([name, row]) => resultOf(row, name)),
    ],
    ...(warnings.length > 0 && { warnings }),
    ...(secrets.length > 0 && { secrets }),
  };
}
