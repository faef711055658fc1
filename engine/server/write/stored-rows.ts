import { sql } from 'kysely';
import { isAmong } from '../../schema/caller.ts';
import type { Row } from '../../schema/json.ts';
import { ALWAYS, type Field, type Writer } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { rowsOf } from '../database/database.ts';
import type { Context } from '../platform.ts';
import { scoped, withIds } from '../query/query.ts';
import { Refusal } from '../refusal.ts';
import { storedRow } from './store.ts';

export interface StoredRow {
  row: Row;
  /** The fields that this caller may not change on this row, each with the reason. */
  frozen: Map<Field, string>;
}

/**
 * The rows that an update is about, unmasked and locked until the transaction ends.
 * Refuses unless each is in the caller's scope, on the action's page, and open to the action.
 */
export async function rowsToUpdate(
  context: Context,
  { page, action }: Writer,
  ids: number[],
): Promise<StoredRow[]> {
  const { entity } = page.list;
  const locks = entity.locks.filter(({ audience }) => isAmong(context.caller, audience));
  // Locking first and reading after sees what a writer that we waited for has done.
  if (entity.table)
    await sql`select from ${sql.id(entity.table)} where id in (${sql.join(ids)}) order by id for update`.execute(
      context.db,
    );
  const { source, where } = scoped({ entity, where: withIds(entity, ids, page.list.where) }, context);
  const tests = [action.when ?? ALWAYS, ...locks.map(({ when }) => when)].map(
    (each) => sql`${source.condition(each)} is true`,
  );
  const label = source.value([entity.label]);
  const found = await rowsOf(
    context.db,
    sql`
    select array[${sql.join(tests)}] as "@tests", ${label} as "@label", ${sql.raw(source.alias)}.*
    from ${source.from()} where ${where}`,
  );
  if (found.length !== ids.length)
    throw new Refusal('notFound', phrase('记录不存在、已被他人处理，或不在您的权限范围内'));

  return found.map((raw) => {
    const [isOpen, ...applying] = raw['@tests'] as boolean[];
    if (!isOpen) {
      const values = {
        label: String(entity.label.personal ? raw.id : raw['@label']),
        action: phrase(action.title),
      };
      throw new Refusal(
        'conflict',
        phrase('{label} 现在不能{action}，它可能刚被他人处理过，请刷新后再看', values),
      );
    }
    const fixed = [...entity.fields.values()]
      .filter((field) => field.fixed)
      .map((field) => [field, ''] as const);
    const locked = locks.flatMap(({ fields, reason }, index) =>
      applying[index] ? fields.map((field) => [field, reason] as const) : [],
    );
    return { row: storedRow(entity, raw), frozen: new Map([...fixed, ...locked]) };
  });
}
