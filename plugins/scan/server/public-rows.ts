import { compact, map } from 'lodash-es';
import {
  canSee,
  type Comparison,
  type Condition,
  type Context,
  displayValue,
  type Entity,
  type EntityRow,
  findRows,
  getOrThrow,
  kindView,
  type Scalar,
} from 'qiping/plugin';
import type { Section } from './phone-page.ts';

export interface PublicRow {
  row?: EntityRow;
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
  const [row] = await findRows(context, entity.name, {
    matching: where,
    fields: map(fields, 'name'),
    sort: { field: by, order: 'desc' },
    limit: 1,
  });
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
