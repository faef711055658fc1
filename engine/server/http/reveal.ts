import { pickBy } from 'lodash-es';
import { canBeRevealed } from '../../schema/access.ts';
import type { Row } from '../../schema/json.ts';
import { REVEAL } from '../../schema/protocol.ts';
import { runInTransaction, writeAuditLog } from '../audit-log.ts';
import type { Context } from '../runtime.ts';
import { type Query, withIds } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { rowNotFound } from '../errors.ts';

/** Returns one row's personal fields unmasked, but only once the audit log entry is committed. */
export function reveal(context: Context, query: Query, id: number, place: string): Promise<Row> {
  const { entity } = query;
  const fields = pickBy(query.select, canBeRevealed);
  return runInTransaction(context, async (reading) => {
    const where = withIds(entity, [id], query.where);
    const [row] = await readRows(reading, { entity, where, select: fields, unmasked: true });
    if (!row) throw rowNotFound();
    const [labelled] = await readRows(reading, { entity, where, select: { label: entity.label } });
    const changes = Object.values(fields).map(({ title }) => ({ name: title, value: '' }));
    const label = String(labelled?.label ?? '');
    await writeAuditLog(reading, [
      {
        action: REVEAL,
        category: 'reveal',
        place,
        deed: '查看个人信息',
        label,
        changes,
        entity: entity.name,
        rowId: id,
      },
    ]);
    return row;
  });
}
