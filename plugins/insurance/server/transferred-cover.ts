import { sql } from 'kysely';
import type { Sql } from 'qiping/plugin';
import { APPROVAL } from '../../archive/codes.ts';

/** Lets the present owners of these cylinders see the issued policies that cover them. */
export async function transferCover(db: Sql, cylinderIds: number[]): Promise<void> {
  await sql`
    update coverage set holder_id = cylinder.station_id from cylinder, policy
    where cylinder.id = any (${cylinderIds}::bigint[]) and cylinder.id = cylinder_id and policy.id = policy_id
      and policy.state in (${APPROVAL.approved}, ${APPROVAL.cancelled})`.execute(db);
}
