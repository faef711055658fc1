/** What the checker, the server and the browser share about lines: the rows of an `owned` many. */
import { compact } from 'lodash-es';
import { mapPaths, notRetired } from './conditions.ts';
import { ALWAYS, type Condition, type Entity, type Field, type Form, type Input } from './model.ts';

/** The most lines that a row may have in one field. */
export const MAX_LINES = 1000;

export function ownedFields(entity: Entity): Field[] {
  return [...entity.fields.values()].filter(({ owned }) => owned);
}

/** A form's inputs, and those in the cells of its tables. */
export function allInputs({ inputs, tables }: Form): Input[] {
  return [...inputs, ...tables.flatMap(allInputs)];
}

/** Matches the lines whose parent is not retired. For any other entity it matches every row. */
export function parentNotRetired({ owner }: Entity): Condition {
  return owner?.entity.retired ? mapPaths(notRetired(owner.entity), (path) => [owner.ref, ...path]) : ALWAYS;
}

/** The place of a problem in a table. Without a column it is about the whole line. */
export interface CellAddress {
  table: string;
  /** The line's position in the call, from 0. */
  index: number;
  column?: string;
}

/** The `field` of a problem in a line, such as lines.0.quantity. */
export function formatCellAddress({ table, index, column }: CellAddress): string {
  return compact([table, String(index), column]).join('.');
}

export function parseCellAddress(field: string | undefined): CellAddress | undefined {
  const [, table, index, column] = /^(\w+)\.(\d+)(?:\.(\w+))?$/.exec(field ?? '') ?? [];
  return table ? { table, index: Number(index), column } : undefined;
}
