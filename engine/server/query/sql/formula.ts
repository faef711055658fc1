/** The SQL of a formula. Its constants are bound parameters and its names are linked fields, so none of its text is SQL. */
import { sql } from 'kysely';
import { expandPath } from '../../../schema/conditions.ts';
import { isDate, isNumber } from '../../../schema/field-types/index.ts';
import { isMany } from '../../../schema/fields.ts';
import {
  type AggregateNode,
  childrenOf,
  type FieldNode,
  type Formula,
  type FormulaAggregate,
  type FormulaType,
  type OperationNode,
} from '../../../schema/formula.ts';
import type { Field, Path } from '../../../schema/model.ts';
import type { ValueKind } from '../../../schema/value-kind.ts';
import type { Fragment } from '../../database/database.ts';
import type { Context } from '../../runtime.ts';
import { OPERATIONS, quotientSql, trustedSql, validDateSql } from './formula-operations.ts';

/** Where a formula's names get their values. */
export interface FormulaSource {
  context: Context;
  value(path: Path): Fragment;
  /** Needed only if a name can lead through a many. */
  aggregateRows?(many: Path, aggregation: Aggregation): Fragment;
}

/** How the rows of a many become one value. */
export interface Aggregation {
  /** What each row contributes. The paths of `row` start at the many's entity. */
  ofRow: (row: Pick<FormulaSource, 'value'>) => { value: Fragment; where: Fragment };
  combine: (value: Fragment) => Fragment;
  /** `ofRow` also reads the row that has the many. */
  readsOwner: boolean;
}

const SQL_TYPES: Record<FormulaType, string> = {
  number: 'numeric',
  text: 'text',
  boolean: 'boolean',
  day: 'date',
  month: 'date',
  instant: 'timestamptz',
  ref: 'bigint',
  file: 'text',
  empty: 'text',
};

const COMBINE: Record<FormulaAggregate, (value: Fragment) => Fragment> = {
  sum: (value) => sql`sum(${value})`,
  count: (value) => sql`count(${value})`,
  min: (value) => sql`min(${value})`,
  max: (value) => sql`max(${value})`,
  avg: (value) => quotientSql(sql`sum(${value})`, sql`count(${value})`),
};

function fieldSql({ path, type }: FieldNode, source: FormulaSource): Fragment {
  const [value, field] = [source.value(path), expandPath(path).at(-1) as Field];
  // Integers would overflow, and be divided without a remainder.
  if (type === 'number') return sql`(${value})::numeric`;
  // A table that other programs write may hold a date such as infinity.
  if (isDate(field) && field.origin.kind === 'column') return validDateSql(value);
  return type === 'text' ? sql`nullif(${value}, '')` : sql`(${value})`;
}

function operationSql(node: OperationNode, source: FormulaSource): Fragment {
  const all = node.args.map((arg) => {
    const value = nodeSql(arg, source);
    return node.isApproximate ? value : trustedSql(value, arg);
  });
  const [a = sql`null`, b = sql`null`, c = sql`null`] = all;
  return sql`(${OPERATIONS[node.operation]({ a, b, c, all, node, context: source.context })})`;
}

function aggregateSql(node: AggregateNode, source: FormulaSource): Fragment {
  const { aggregate, over, of, where } = node;
  const isOfRow = (path: Path): boolean => expandPath(path).some(isMany);
  const ofRow: Aggregation['ofRow'] = (row) => {
    const inner: FormulaSource = {
      ...source,
      value: (path) => (isOfRow(path) ? row.value(expandPath(path).slice(over.length)) : source.value(path)),
    };
    const value = of ? nodeSql(of, inner) : sql`1`;
    return {
      // A count of a condition counts the rows for which it holds.
      value: of?.type === 'boolean' ? sql`nullif(${value}, false)` : value,
      where: where ? nodeSql(where, inner) : sql`true`,
    };
  };
  const readsOwner = (part: Formula): boolean =>
    part.kind === 'aggregate' ||
    (part.kind === 'operation' ? part.args.some(readsOwner) : part.kind === 'field' && !isOfRow(part.path));
  if (!source.aggregateRows) throw new Error('These names lead through no many.');
  const value = source.aggregateRows(over, {
    ofRow,
    combine: COMBINE[aggregate],
    readsOwner: childrenOf(node).some(readsOwner),
  });
  return aggregate === 'sum' || aggregate === 'count' ? sql`coalesce(${value}, 0)::numeric` : value;
}

function nodeSql(node: Formula, source: FormulaSource): Fragment {
  switch (node.kind) {
    case 'constant':
      return sql`(${node.value === '' ? null : node.value}::${sql.raw(SQL_TYPES[node.type])})`;
    case 'field':
      return fieldSql(node, source);
    case 'operation':
      return operationSql(node, source);
    case 'aggregate':
      return aggregateSql(node, source);
  }
}

/** A number is rounded to the scale of `kind`, so that what is sorted, filtered and summed is what is shown. */
export function formulaSql(formula: Formula, kind: ValueKind, source: FormulaSource): Fragment {
  const [value, scale] = [nodeSql(formula, source), kind.scale ?? 0];
  const hasMoreDecimals = isNumber(kind) && (formula.isApproximate || formula.scale > scale);
  return hasMoreDecimals ? sql`round(${trustedSql(value, formula)}, ${sql.lit(scale)})` : value;
}
