/** Runs a bulk action on the rows that allow it, and reports the result of each row. */
import { chunk, difference, union, unionBy } from 'lodash-es';
import type { WriteEndpoint } from '../../schema/model.ts';
import type { Translate } from '../../schema/messages.ts';
import { BULK_LIMITS } from '../../schema/protocol.ts';
import type { Progress, RowResult, WriteReply } from '../../schema/view/views.ts';
import { runInTransaction } from '../audit-log.ts';
import { errorReplyOf } from '../error-reply.ts';
import { KeyTakenError, saveReply } from '../idempotency/record.ts';
import type { Context } from '../runtime.ts';
import { DatabaseUnavailableError, RequestError, ignoreDatabaseUnavailable } from '../errors.ts';
import { draftFromForm } from './form-draft.ts';
import { visibleInputs } from './form.ts';
import { runSubmission, parseActionBody } from './run-action.ts';
import { findIdsByCode, loadActionRows } from './stored-rows.ts';
import type { Submission } from './submission.ts';
import { throwIfProblems } from './draft.ts';

/** Each batch is a transaction, so that other writes are not blocked for long and progress can be reported. */
const BATCH_SIZE = 500;

/** What the batches so far have committed. With an idempotency key, each batch stores it, and a retry starts from it. */
interface BulkProgress extends Pick<WriteReply, 'changed' | 'warnings' | 'secrets'> {
  done: number[];
}

function addBatch(tally: BulkProgress, ids: number[], reply: WriteReply): BulkProgress {
  const warnings = unionBy(tally.warnings, reply.warnings, 'Message');
  const secrets = [...(tally.secrets ?? []), ...(reply.secrets ?? [])];
  return {
    done: [...tally.done, ...ids],
    changed: tally.changed + reply.changed,
    ...(warnings.length > 0 && { warnings }),
    ...(secrets.length > 0 && { secrets }),
  };
}

class BulkRun {
  progress: BulkProgress;
  readonly errors = new Map<number, RequestError>();
  /** The ids of the batch whose commit has been sent but not confirmed. */
  committing: number[] = [];

  constructor(
    private readonly context: Context,
    private readonly submission: Submission,
  ) {
    this.progress = (context.idempotency?.resumed?.progress as BulkProgress | undefined) ?? {
      done: [],
      changed: 0,
    };
  }

  /** Runs the action through one page, and returns the ids that the page does not list. */
  async runOnPage(writer: WriteEndpoint, ids: number[]): Promise<number[]> {
    const { errors } = this;
    const loaded = await loadActionRows(this.context, writer, ids);
    for (const [index, id] of ids.entries()) {
      const each = loaded[index];
      if (each instanceof RequestError) errors.set(id, each);
      else errors.delete(id);
    }
    const missing = ids.filter((id) => errors.get(id)?.code === 'notFound');
    await this.runBatch(
      writer,
      ids.filter((id) => !errors.has(id)),
    );
    return missing;
  }

  /** A rule or an effect rejects a whole batch, so the failing row is found by splitting the batch in half. */
  private async runBatch(writer: WriteEndpoint, ids: number[]): Promise<void> {
    if (ids[0] === undefined) return;
    const beforeCommit = async (reply: WriteReply, { db, idempotency }: Context): Promise<void> => {
      await idempotency?.save(db, 'partial', addBatch(this.progress, ids, reply));
      this.committing = ids;
    };
    try {
      const reply = await runSubmission(
        this.context,
        writer,
        { ...this.submission, ids, names: [] },
        beforeCommit,
      );
      this.progress = addBatch(this.progress, ids, reply);
      this.committing = [];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (ids.length === 1) this.errors.set(ids[0], error);
      else for (const half of chunk(ids, Math.ceil(ids.length / 2))) await this.runBatch(writer, half);
    }
  }
}

function createResultReader(
  { progress: tally, errors, committing }: BulkRun,
  failure: Error | undefined,
  t: Translate,
): (row: number | RequestError, name?: string) => RowResult {
  const done = new Set(tally.done);
  const unknown = new Set(failure instanceof DatabaseUnavailableError ? committing : []);
  return (row, name) => {
    if (row instanceof RequestError) return { name, status: 'refused', ...errorReplyOf(row, t).body };
    const [id, refusal] = [row, errors.get(row)];
    if (done.has(id)) return { id, name, status: 'done' };
    if (refusal) return { id, name, status: 'refused', ...errorReplyOf(refusal, t).body };
    return unknown.has(id)
      ? { id, name, status: 'unknown', code: 'interrupted', Message: t('处理中断，不知道这一条是否已经保存') }
      : { id, name, status: 'refused', code: 'interrupted', Message: t('处理中断，这一条没有处理') };
  };
}

/** The writers are the same action on several pages. Each row is written through the first page that lists it. */
export async function runBulkAction(
  context: Context,
  writers: [WriteEndpoint, ...WriteEndpoint[]],
  body: unknown,
  onProgress?: (progress: Progress) => void,
): Promise<WriteReply> {
  const submission = parseActionBody(context, writers[0], body, BULK_LIMITS.each);
  const [{ action }] = writers;
  const writeContext = { ...context, entity: action.entity, action };
  // A problem in a transition's form applies to every row, so it fails the whole call.
  if (action.transition)
    throwIfProblems(
      writeContext,
      'invalid',
      (await draftFromForm(writeContext, visibleInputs(action, context.caller), submission.values)).problems,
    );
  const found = action.namedBy
    ? [...(await findIdsByCode(writeContext, action.namedBy, submission.names))]
    : [];
  const all = union(
    submission.ids,
    found.flatMap(([, id]) => (id instanceof RequestError ? [] : id)),
  );
  const run = new BulkRun(context, submission);
  let failure: Error | undefined;
  try {
    for (const [index, ids] of chunk(all, BATCH_SIZE).entries()) {
      onProgress?.({ done: index * BATCH_SIZE, total: all.length });
      let remaining = difference(ids, run.progress.done);
      for (const writer of writers)
        if (remaining.length > 0) remaining = await run.runOnPage(writer, remaining);
    }
  } catch (error) {
    // Once rows are committed, a plain error reply would wrongly suggest that nothing was saved.
    if (error instanceof KeyTakenError || run.progress.done.length === 0) throw error;
    failure = error as Error;
  }

  const { changed, warnings, secrets } = run.progress;
  const resultOf = createResultReader(run, failure, context.t);
  const reply: WriteReply = {
    changed,
    results: [
      ...submission.ids.map((id) => resultOf(id)),
      ...found.map(([name, row]) => resultOf(row, name)),
    ],
    ...(warnings && { warnings }),
    ...(secrets && { secrets }),
  };
  if (failure) return { ...reply, interrupted: errorReplyOf(failure, context.t).body };
  if (context.idempotency)
    await runInTransaction(context, (saving) => saveReply(reply, saving)).catch(ignoreDatabaseUnavailable);
  return reply;
}
