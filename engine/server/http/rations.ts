/** Counts each address's calls in the database, so that all server processes allow it one ration between them. */
import { sql } from 'kysely';
import { msg } from '../../schema/messages.ts';
import { REVISION } from '../configuration.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { RequestError } from '../errors.ts';
import { addressOf, AddressQueue } from './address-queue.ts';
import type { RequestContext } from '../request-context.ts';

const MINUTE_MS = 60_000;

interface Count {
  calls: number;
  /** Until the minute ends. */
  seconds: number;
  revision: number;
}

export class Ration {
  /** When each address that has used its ration up may call again. A flood is refused from here, without a statement. */
  private readonly refused = new Map<string, number>();
  private sweepTime = 0;
  /** Without it, every call of a burst would be counted before the first is refused. */
  private readonly queue = new AddressQueue();

  constructor(
    private readonly db: Sql,
    private readonly name: string,
    private readonly max: number,
  ) {}

  /** Gives the configuration's revision, which the same statement reads. */
  take({ request, reply }: Pick<RequestContext, 'request' | 'reply'>): Promise<number> {
    // A private server, as that of smoke, has other limits and so its own count.
    const subject = `${this.name} ${this.max} ${addressOf(request)}`;
    return this.queue.run(subject, {}, () => this.takeFor(subject, reply));
  }

  private async takeFor(subject: string, reply: RequestContext['reply']): Promise<number> {
    let seconds = ((this.refused.get(subject) ?? 0) - performance.now()) / 1000;
    if (seconds <= 0) {
      const count = await this.count(subject);
      if (count.calls <= this.max) return count.revision;
      ({ seconds } = count);
      this.refused.set(subject, performance.now() + seconds * 1000);
    }
    seconds = Math.ceil(seconds);
    reply.header('retry-after', seconds);
    throw new RequestError(
      'tooManyRequests',
      msg('请求过于频繁（每分钟最多 {max} 次），请 {seconds} 秒后再试', { max: this.max, seconds }),
    );
  }

  private async count(subject: string): Promise<Count> {
    const [count] = await queryRows<Count>(
      this.db,
      sql`
      insert into qiping.call_count as old (subject, calls, reset_time) values (${subject}, 1, now() + interval '1 minute')
      on conflict (subject) do update set
        calls = case when old.reset_time > now() then old.calls + 1 else 1 end,
        reset_time = case when old.reset_time > now() then old.reset_time else excluded.reset_time end
      returning calls, least(60, extract(epoch from reset_time - now())) as seconds, ${REVISION} as revision`,
    );
    if (performance.now() >= this.sweepTime) await this.sweep();
    return count as Count;
  }

  private async sweep(): Promise<void> {
    const now = performance.now();
    this.sweepTime = now + 10 * MINUTE_MS;
    for (const [subject, until] of this.refused) if (until <= now) this.refused.delete(subject);
    await sql`
      delete from qiping.call_count where subject in (
        select subject from qiping.call_count where reset_time < now() for update skip locked)`.execute(
      this.db,
    );
  }
}
