import { sql } from 'kysely';
import { storedFields } from '../../../schema/fields.ts';
import type { Entity, Field } from '../../../schema/model.ts';
import type { Fragment } from '../../database/database.ts';
import type { Context } from '../../runtime.ts';
import { rowSet } from '../../database/row-set.ts';
import { type RequiredValues, storeOf, fingerprintOf } from '../../row-store.ts';

const VERSION: Field = { name: 'version', title: 'version', type: 'integer', origin: { kind: 'column' } };

/** The entity's table, or its store's rows. The version of a store's row is a hash of its content. */
export function relationOf(
  entity: Entity,
  context: Context,
  requiredValues: RequiredValues = () => [],
): Fragment {
  const rows = storeOf(entity, context)?.rows(context, requiredValues);
  if (!rows) return sql.table(entity.table);
  return rowSet(
    [entity.id, VERSION, ...storedFields(entity)],
    rows.map((row) => ({ ...row, version: fingerprintOf(JSON.stringify(row)) })),
  );
}
