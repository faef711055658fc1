/**
 * The rows of the entity `job`. They hold each job's request and state, while pg-boss decides which process runs it.
 */
import { sql } from 'kysely';
import { isNil, isObject, omitBy, snakeCase } from 'lodash-es';
import type { Caller } from '../../schema/caller.ts';
import { stripUnstorable } from '../../schema/field-types/text.ts';
import type { Language } from '../../schema/languages.ts';
import { msg, type Translate } from '../../schema/messages.ts';
import { JOB_LIMITS, JOBS } from '../../schema/protocol.ts';
import type { JobView } from '../../schema/view/job-view.ts';
import { type Fragment, queryRows, type Sql } from '../database/database.ts';

export const JOB_TABLE = sql.table('qiping.background_job');
/** A running job without a heartbeat for 30 seconds has lost its process. */
export const HEARTBEAT_EXPIRED = sql`${JOB_TABLE}.beat_time < now() - interval '30 seconds'`;
export const EXPIRY = sql`now() + ${sql.lit(JOB_LIMITS.days)} * interval '1 day'`;

/** The parts of the HTTP request that are stored with a job. */
export interface JobRequest extends Pick<Caller, 'operator'> {
  params: object;
  language?: Language;
  address: string;
}

/** A job that a process has claimed. `ticket` is the id of its run in pg-boss, and is new for each attempt. */
export interface ClaimedJob extends Pick<JobView, 'id' | 'kind'> {
  ticket: string;
}

export interface RequestedJob extends ClaimedJob {
  /** The page to export, or the entity to import into. */
  subject: string;
  /** Null once the account has been deleted. */
  login: string | null;
  request: JobRequest;
  fileName: string;
  upload: string;
  losses: number | null;
}

export type JobChanges = Record<string, Fragment | object | string | number | null | undefined>;

function valueSql(value: JobChanges[string]): unknown {
  if (!isObject(value)) return typeof value === 'string' ? stripUnstorable(value) : (value ?? null);
  return 'isRawBuilder' in value ? value : sql`${JSON.stringify(value)}::text::json`;
}

export function assignments(changes: JobChanges): Fragment {
  return sql.join(
    Object.entries(changes).map(([name, value]) => sql`${sql.id(snakeCase(name))} = ${valueSql(value)}`),
  );
}

export function endChanges(state: JobView['state'], outcome?: string): JobChanges {
  return { state, outcome, step: null, endTime: sql`clock_timestamp()`, expireTime: EXPIRY };
}

const WAITING_AGAIN: JobChanges = {
  state: 'waiting',
  ticket: null,
  step: null,
  done: null,
  total: null,
  percent: null,
};

export const INTERRUPTED = msg('服务器在任务完成前停止了');
/** A job that crashes its server, for example by using too much memory, must not be retried for ever. */
const MAX_INTERRUPTIONS = 3;

/** The changes for a job whose process has stopped. `losses` counts its earlier interruptions. */
export function interruptionChanges(
  { kind, losses }: Pick<RequestedJob, 'kind' | 'losses'>,
  t: Translate,
): JobChanges {
  const lost = (losses ?? 0) + 1;
  return kind === 'scheduled' || lost >= MAX_INTERRUPTIONS
    ? endChanges('failed', t(INTERRUPTED))
    : { ...WAITING_AGAIN, losses: lost };
}

/**
 * Updates the job's row if this run still owns it, and returns whether it did. The job may have been cancelled or
 * reassigned.
 */
export async function updateRun(db: Sql, { id, ticket }: ClaimedJob, changes: JobChanges): Promise<boolean> {
  const changed = await queryRows(
    db,
    sql`update ${JOB_TABLE} set ${assignments(changes)}
      where id = ${id} and ticket = ${ticket} and state = 'running' returning id`,
  );
  return changed.length > 0;
}

/** Returns the job only if it belongs to this caller. */
export async function readJob(db: Sql, id: number, { login }: Caller): Promise<JobView | undefined> {
  const [row] = await queryRows(
    db,
    sql`select id, kind, state, step, done, total, outcome as "Message", reply,
        case when result is not null then ${`${JOBS}/${id}/result`}::text end as "resultUrl"
      from ${JOB_TABLE} where id = ${id} and login = ${login}`,
  );
  return row && (omitBy(row, isNil) as unknown as JobView);
}
