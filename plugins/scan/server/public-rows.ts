import { sql } from 'kysely';
import { compact } from 'lodash-es';
import { canSee } from '../../../engine/schema/access.ts';
import { allOf, notRetired } from '../../../engine/schema/conditions.ts';
import { displayValue } from '../../../engine/schema/field-types/index.ts';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import type { Row, Scalar } from '../../../engine/schema/json.ts';
import type { Comparison, Condition, Entity } from '../../../engine/schema/model.ts';
import { kindView } from '../../../engine/schema/view/value-view.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import { type Query, selectAll, selectSql } from '../../../engine/server/query/query.ts';
import { formatRows } from '../../../engine/server/query/read.ts';
import type { Context } from '../../../engine/server/runtime.ts';
import type { Section } from './phone-page.ts';

export interface PublicRow {
  row?: Row;
  facts: Section['facts'];
}

/** Reads the newest row that the public may see, and formats these of its fields. */
export async function readNewestPublicRow(
  context: Context,
  entity: Entity,
  where: Condition,
  names: string[],
  by = 'id',
): Promise<PublicRow> {
  const { t, caller } = context;
  const fields = compact(names.map((name) => entity.fields.get(name)));
  const query: Query = {
    entity,
    where: allOf(notRetired(entity), where),
    select: selectAll(fields),
    sort: { field: getOrThrow(entity.fields, by), order: 'desc' },
  };
  const [row] = formatRows(
    await queryRows<Row>(context.db, sql`${selectSql(query, context)} limit 1`),
    query,
    0,
    context,
  );
  const facts = fields
    .filter((field) => canSee(field, caller))
    .flatMap((field): PublicRow['facts'] => {
      const text = displayValue(row?.[field.name], { ...kindView(field, t), blankZero: true });
      return text === '' ? [] : [[t(field.title), `${text} ${field.unit ?? ''}`.trim()]];
    });
  return { row, facts };
}

export function fieldCondition(entity: Entity, name: string, value: Scalar, op?: Comparison): Condition {
  const path = [getOrThrow(entity.fields, name)];
  return op ? { kind: 'compare', path, op, value } : { kind: 'in', path, values: [value] };
}

/** A section that the station's tracing settings withhold must not look like a missing record. */
export function emptySectionText({ t }: Context, isShown: unknown, text: string): string {
  return isShown ? text : t('此项未公示');
}
