import { type EntityHooks, type EntityRow, sql } from 'qiping/plugin';
import { APPROVAL } from '../../archive/index.ts';

/** Lets a cylinder's new owner see the issued policies that cover it. */
export const transferCover: EntityHooks<EntityRow<'transfer'>> = {
  async afterSave({ row, changed }, { db }) {
    if (row.state !== 'approved' || !changed('state')) return;
    await sql`
      update coverage set holder_id = ${row.receiverId} from policy
      where cylinder_id = ${row.cylinderId} and policy.id = policy_id
        and policy.state in (${APPROVAL.approved}, ${APPROVAL.cancelled})`.execute(db);
  },
};
