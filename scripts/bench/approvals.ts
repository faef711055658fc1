/** Measures bulk approval. Ten times as many applications in one call may take at most twelve times as long. */
import assert from 'node:assert/strict';
import { sql } from 'kysely';
import { map } from 'lodash-es';
import type { Row } from '../../engine/schema/json.ts';
import type { WriteReply } from '../../engine/schema/view/views.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import { type Measurement, interleave, formatTiming } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const [FEW, MANY, TARGET] = [500, 5000, 12];

export async function benchApprovals({ runtime, call }: BenchServer): Promise<Measurement[]> {
  const db = runtime.database.sql;
  const rows = await queryRows<Row>(db, sql`select id from cylinder order by id limit ${MANY}`);
  const ids = map(rows, 'id');
  const prepare = async (): Promise<void> => {
    await sql`update cylinder set approval_status = 1, approved_time = null where id = any (${ids}::bigint[]) and approval_status = 3`.execute(
      db,
    );
    await sql`vacuum analyze cylinder`.execute(db);
  };
  const approve = (count: number) => async (): Promise<void> => {
    const body = JSON.stringify({ ids: ids.slice(0, count), auditResult: 1 });
    assert.equal(
      (await call<WriteReply>('city', '/api/samr/Apply/Audit', { method: 'POST', body })).changed,
      count,
    );
  };
  const { few, many } = await interleave(
    5,
    { few: approve(FEW), many: approve(MANY) },
    { warmUps: 1, prepare },
  );
  await prepare();
  await approve(MANY)();
  const ratio = many.median / few.median;
  return [
    {
      measure: `Approving ${MANY} applications, against ${FEW}`,
      ours: `${formatTiming(many)}, ${ratio.toFixed(1)} times`,
      baseline: formatTiming(few),
      target: `${TARGET} times`,
      isMet: ratio <= TARGET,
    },
  ];
}
