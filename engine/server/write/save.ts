/** Puts checked drafts into their table, or hands them to their store. */
import { sql } from 'kysely';
import { map, pick } from 'lodash-es';
import { named, storedFields } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import { storeOf } from '../row-store.ts';
import type { Written } from './describe.ts';
import { type Draft, hasChanged, type Writing } from './draft.ts';
import { insertRows, stampsOf, updateRows } from './store.ts';

const FOREIGN_KEY_VIOLATION = '23503';

const cannotWrite = (): Refusal => new Refusal('forbidden', phrase('这类记录不能这样修改'));

async function put(writing: Writing, draft: Draft): Promise<number> {
  const { db, entity } = writing;
  const { before, values } = draft;
  const store = storeOf(entity, writing);
  if (store) return store.save?.(draft, writing) ?? Promise.reject(cannotWrite());
  if (!before) return (await insertRows(db, entity, [values]))[0] as number;
  await updateRows(
    db,
    entity,
    storedFields(entity).filter((field) => hasChanged(draft, field)),
    [values as Row],
  );
  return before.id;
}

/** Writes one draft and says what changed; nothing, if nothing did. */
export async function save(writing: Writing, draft: Draft): Promise<Written | undefined> {
  const { entity } = writing;
  const { before, values } = draft;
  const changed = map(
    storedFields(entity).filter((field) => hasChanged(draft, field)),
    'name',
  );
  if (before && changed.length === 0) return undefined;
  Object.assign(values, stampsOf(entity, writing, before ? 'write' : 'create'));
  values.id = await put(writing, draft);
  const row = values as Row;
  return before
    ? { row, before: pick(before, changed), after: pick(values, changed) }
    : { row, after: values };
}

export async function remove(writing: Writing, row: Row): Promise<Written> {
  const { db, entity } = writing;
  const store = storeOf(entity, writing);
  if (store) await (store.remove?.(row, writing) ?? Promise.reject(cannotWrite()));
  else
    await sql`delete from ${sql.id(entity.table)} where id = ${row.id}`
      .execute(db)
      .catch((error: { code?: string }) => {
        throw error.code === FOREIGN_KEY_VIOLATION
          ? stillInUse(String(row[entity.label.name] ?? row.id))
          : (error as Error);
      });
  return { row, before: row };
}

export function stillInUse(label: string): Refusal {
  return new Refusal('conflict', phrase('{label} 仍被其他记录使用，不能删除', { label }));
}

/** Runs what the entity does after any write. The drafts have been stored, and have their ids. */
export async function afterSave(writing: Writing, drafts: Draft[]): Promise<void> {
  const { entity, platform } = writing;
  if (entity.afterSave)
    await named(platform.parts.effects, entity.afterSave)(
      drafts.map(({ values }) => values as Row),
      writing,
      drafts,
    );
}
