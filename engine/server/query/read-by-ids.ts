import type { Row } from '../../schema/json.ts';
import { createTranslator } from '../../schema/messages.ts';
import { ALWAYS, type Entity, type Field } from '../../schema/model.ts';
import type { Context } from '../runtime.ts';
import { type Query, selectAll, withIds } from './query.ts';
import { readRows } from './read.ts';

const keepSourceText = createTranslator();

/** Reads values that are to be stored or sent on, so their texts stay untranslated. The rows are sorted by id. */
export function readByIds(
  context: Context,
  entity: Entity,
  ids: number[],
  fields: Field[],
  { where = ALWAYS, unmasked }: Partial<Pick<Query, 'where' | 'unmasked'>> = {},
): Promise<Row[]> {
  return readRows(
    { ...context, t: keepSourceText },
    { entity, where: withIds(entity, ids, where), select: selectAll(fields), unmasked },
  );
}
