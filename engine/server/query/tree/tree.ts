/** The query tree. The rewriting step turns one tree into another, and the SQL builder turns a tree into SQL. */
import type { Condition, Entity, Field, Operand, Sort } from '../../../schema/model.ts';
import type { Fragment } from '../../database-types.ts';

/** The rows of an entity that meet a condition. The caller's scope is already part of `where`. */
export interface Scan {
  entity: Entity;
  where: Condition;
  /** What is read in place of the entity's table. Its columns have the names of the entity's. */
  from?: TableExpression;
  /** If present, each row stands for as many of the entity's rows as this column says. */
  weight?: Field;
  /** They also apply to the scans inside `from`. */
  hints?: SqlHints;
}

/** What is returned of a scan's rows, and in which order. */
export interface Selection {
  /** The selected fields, by their key in a result row. A row always includes its id. */
  select: Record<string, Field>;
  /** A condition for each action. A result row's `rowActions` names the actions whose condition it meets. */
  offers?: Record<string, Condition>;
  sort?: Sort;
  /** Keeps only the first row, in the order of `firstBy`, for each value of the field. */
  onePer?: { field: Field; firstBy: Sort };
}

/** Anything that can stand in a FROM clause. */
export type TableExpression =
  /** An entity's table or its store's rows. A store may skip the rows that `where` rules out. */
  | { kind: 'entity'; entity: Entity; where?: Condition }
  | { kind: 'table'; name: string }
  /** Without `columns` it selects all. With `keyIn`, only rows whose key is among the values of a one-column table. */
  | { kind: 'select'; scan: Scan; columns?: OutputColumn[]; keyIn?: { key: Field; values: TableExpression } }
  /** One row for each combination of `keys`, with the sum of each of `sums`. */
  | { kind: 'sums'; scan: Scan; keys: Field[]; sums: Field[] }
  /** UNION ALL. */
  | { kind: 'union'; of: TableExpression[] }
  /** Computed once and by itself, instead of being merged into the query around it. */
  | { kind: 'materialized'; of: TableExpression };

/** A column with its field's name. It holds the field's value, that value negated, or a constant. */
export interface OutputColumn {
  field: Field;
  isNegated?: boolean;
  constant?: number;
}

/** An `exists` that is a subquery on `from`. Its path ends in its only many, or is a single ref. */
export type ExistsIn = Extract<Condition, { kind: 'exists' }> & { from: TableExpression };

export const isExistsIn = (condition: Condition): condition is ExistsIn => 'from' in condition;

/** Choices between forms of SQL that give the same result. */
export interface SqlHints {
  /** Tables that are read once for all rows and then joined, instead of once for each row. */
  uncorrelatedTables?: string[];
  /** The only ids that the scan's rows can have. They narrow what is read of an uncorrelated table. */
  ids?: Operand[];
  /** Keeps the planner from reducing a condition to the constant false. */
  hidesFalse?: boolean;
  /** Computes the subtree of an `under` separately. */
  materializesSubtrees?: boolean;
  /** A formula groups all the rows of a many once and joins the result, instead of running a subquery for each row. */
  groupsLines?: boolean;
  /** By entity name: what is read in place of its table. Unlike the others, this changes the result. */
  replacedTables?: Map<string, Fragment>;
}
