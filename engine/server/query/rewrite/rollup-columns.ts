/** The columns that a roll-up's table has besides those of its entity, as fields that a query tree can name. */
import type { Condition, Entity, Field, Rollup } from '../../../schema/model.ts';
import { rollupTableOf } from '../../database/rollup-tables.ts';
import type { TableExpression } from '../tree/tree.ts';

const column = (name: string, type: Field['type']): Field => ({
  name,
  title: name,
  type,
  origin: { kind: 'column' },
});

export const ROW_COUNT = column('rowCount', 'integer');
/** Whether a row holds the totals of a day or of a month. */
export const SPAN = column('span', 'code');
/** False once the last row has been removed, which leaves the stored time as an upper bound. */
export const IS_EXACT = column('isExact', 'boolean');

export const equals = (field: Field, value: string | number | boolean): Condition => ({
  kind: 'in',
  path: [field],
  values: [value],
});

/** A roll-up keeps its row for a combination even after all rows of that combination have gone. */
export const HAS_ROWS: Condition = { kind: 'compare', path: [ROW_COUNT], op: 'gt', value: 0 };

export const rollupTable = (entity: Entity, rollup: Rollup): TableExpression => ({
  kind: 'table',
  name: rollupTableOf(entity, rollup),
});
