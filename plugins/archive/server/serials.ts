import { range } from 'lodash-es';
import { queryRows, type Sql, sql } from 'qiping/plugin';

/** Returns the next numbers of a series, starting at 1. A number is reused only if its transaction rolls back. */
export async function allocateSerials(db: Sql, series: string, count: number): Promise<number[]> {
  const [{ last } = { last: 0 }] = await queryRows<{ last: number }>(
    db,
    sql`
    insert into serial_counter as counter values (${series}, ${count})
    on conflict (series) do update set last = counter.last + excluded.last returning last`,
  );
  return range(last - count + 1, last + 1);
}
