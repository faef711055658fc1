/** Queues an export or an import as a background job. */
import { sql } from 'kysely';
import { PUBLIC } from '../../schema/caller.ts';
import { storable } from '../../schema/field-types/text.ts';
import type { Entity, Page } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { JOB_LIMITS } from '../../schema/protocol.ts';
import type { JobView } from '../../schema/view/job-view.ts';
import { atomically } from '../audit-log.ts';
import { rowsOf, takeTurn } from '../database/database.ts';
import { type Call, notAllowed } from '../http/call.ts';
import { bearerTokenOf } from '../http/gate.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { KeyTaken, saveReply } from '../idempotency/record.ts';
import type { ImportOrder } from '../import/import-file.ts';
import type { Context } from '../platform.ts';
import { Refusal } from '../refusal.ts';
import { deskOf } from './desk.ts';
import { JOB_TABLE, type JobRequest } from './job-table.ts';
import { keepFile } from './keep-file.ts';

interface Wanted extends Pick<JobView, 'kind'> {
  title: string;
  subject: string;
  fileName?: string;
  upload?: string;
}

/** Call it in the transaction that has just queued one of the caller's jobs. */
export async function expectWithinLimit({ db, caller }: Context): Promise<void> {
  await takeTurn(db, `jobs of ${caller.login}`);
  const open = await rowsOf(
    db,
    sql`select id from ${JOB_TABLE} where login = ${caller.login} and state in ('waiting', 'running')`,
  );
  if (open.length <= JOB_LIMITS.open) return;
  throw new Refusal(
    'tooManyRequests',
    phrase('您已有 {limit} 个未完成的后台任务，请等它们完成，或先取消一个', { limit: JOB_LIMITS.open }),
  );
}

export function noteAsker({ platform, caller, request }: Call): void {
  if (platform.database.isEmbedded)
    deskOf(platform).askers.set(caller.login, { token: bearerTokenOf(request), caller });
}

async function ask(call: Call, { kind, title, subject, fileName, upload }: Wanted): Promise<JobView> {
  const { caller, address, request } = call;
  const kept: JobRequest = {
    params: call.params.asObject(),
    language: /^en\b/i.test(request.headers['accept-language'] ?? '') ? 'en' : 'zh',
    operator: caller.operator,
    address,
  };
  const job = await atomically(call, async (asking) => {
    const [row] = await rowsOf<{ id: number }>(
      asking.db,
      sql`insert into ${JOB_TABLE} (kind, title, subject, file_name, upload, login, request, state, time)
        values (${kind}, ${title}, ${subject}, ${fileName}, ${upload}, ${caller.login},
          ${JSON.stringify(kept)}::text::json, 'waiting', now())
        returning id`,
    );
    await expectWithinLimit(asking);
    return saveReply<JobView>({ id: row?.id ?? 0, kind, state: 'waiting' }, asking);
  });
  noteAsker(call);
  deskOf(call.platform).wake?.();
  return job;
}

export function askForExport(call: Call, { id, title }: Page): Promise<JobView> {
  if (call.caller.kind === PUBLIC) throw notAllowed(call);
  return idempotent(call, (keyed) => ask(keyed, { kind: 'export', title, subject: id }));
}

export async function askForImport(call: Call, entity: Entity, file: ImportOrder['file']): Promise<JobView> {
  const { files } = call.platform;
  const upload = await keepFile(files, [file.bytes], 'bin');
  const fileName = storable(file.name);
  try {
    return await ask(call, { kind: 'import', title: entity.title, subject: entity.name, fileName, upload });
  } catch (error) {
    if (error instanceof Refusal || error instanceof KeyTaken) await files.remove(upload);
    throw error;
  }
}
