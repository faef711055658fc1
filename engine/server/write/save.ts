/** Puts checked drafts into their table, or hands them to their store. */
import { sql } from 'kysely';
import { groupBy, map, partition, pick } from 'lodash-es';
import { named, storedFields } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import { storeOf } from '../row-store.ts';
import { encryptDrafts } from '../secrets/encrypt-drafts.ts';
import type { Written } from './describe.ts';
import { type Draft, hasChanged, type Writing } from './draft.ts';
import { insertRows, stampsOf, updateRows } from './store.ts';

const FOREIGN_KEY_VIOLATION = '23503';

const cannotWrite = (): Refusal => new Refusal('forbidden', phrase('这类记录不能这样修改'));

const changedIn = (entity: Entity, draft: Draft): Field[] =>
  storedFields(entity).filter((field) => hasChanged(draft, field));

/** Rows that change in the same fields go in one statement. */
async function put(writing: Writing, drafts: Draft[]): Promise<void> {
  const { db, entity } = writing;
  const store = storeOf(entity, writing);
  if (store) {
    for (const draft of drafts)
      draft.values.id = await (store.save?.(draft, writing) ?? Promise.reject(cannotWrite()));
    return;
  }
  const [old, fresh] = partition(drafts, 'before');
  const ids = await insertRows(db, entity, map(fresh, 'values'));
  fresh.forEach(({ values }, index) => (values.id = ids[index]));
  for (const alike of Object.values(groupBy(old, (draft) => String(map(changedIn(entity, draft), 'name')))))
    await updateRows(db, entity, changedIn(entity, alike[0] as Draft), map(alike, 'values') as Row[]);
}

/** Writes the drafts, and says for each what changed; nothing, if nothing did. */
export async function saveAll(writing: Writing, drafts: Draft[]): Promise<(Written | undefined)[]> {
  const { entity } = writing;
  await encryptDrafts(writing, drafts);
  const [onCreate, onWrite] = [stampsOf(entity, writing, 'create'), stampsOf(entity, writing, 'write')];
  const written = drafts.map((draft): Written | undefined => {
    const { before, values } = draft;
    const changed = map(changedIn(entity, draft), 'name');
    if (before && changed.length === 0) return undefined;
    const row = Object.assign(values, before ? onWrite : onCreate) as Row;
    return before
      ? { row, before: pick(before, changed), after: pick(values, changed) }
      : { row, after: values };
  });
  await put(
    writing,
    drafts.filter((_, index) => written[index]),
  );
  return written;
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
  for (const name of entity.afterSave ?? [])
    await named(platform.parts.effects, name)(
      drafts.map(({ values }) => values as Row),
      writing,
      drafts,
    );
}
