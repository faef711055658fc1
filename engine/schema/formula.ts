/** A formula after it has been parsed and typed. The SQL builder is the only code that computes one. */
import type { Path } from './model.ts';

/** An enum is a text or a number, as its values are. `empty` is the type of the word null. */
export type FormulaType =
  'number' | 'text' | 'boolean' | 'day' | 'month' | 'instant' | 'ref' | 'file' | 'empty';

/** What a function or an operator does, once the types of its arguments are known. */
export type Operation =
  | ('add' | 'subtract' | 'multiply' | 'divide' | 'negate' | 'abs' | 'mod' | 'total' | 'least' | 'greatest')
  | ('round' | 'roundUp' | 'roundDown' | 'floor' | 'ceiling')
  | ('eq' | 'ne' | 'lt' | 'lte' | 'gt' | 'gte' | 'and' | 'or' | 'not' | 'if' | 'coalesce' | 'isBlank')
  | ('concat' | 'length' | 'upper' | 'lower' | 'trim' | 'left' | 'right' | 'mid' | 'contains' | 'toText')
  | ('today' | 'now' | 'date' | 'year' | 'month' | 'day' | 'weekday' | 'toDay' | 'toMonth')
  | ('addDays' | 'subtractDays' | 'addMonths' | 'endOfMonth' | 'daysBetween' | 'timeBetween');

export type FormulaAggregate = 'sum' | 'count' | 'min' | 'max' | 'avg';

interface Typed {
  type: FormulaType;
  /** Where it starts in the formula's text, from 0. */
  index: number;
  /** For a number: how many decimals it has or, if it is approximate, how many are worth showing. */
  scale: number;
  /** It is a quotient, so its decimals may never end. */
  isApproximate?: boolean;
}

export interface ConstantNode extends Typed {
  kind: 'constant';
  /** A number is kept as its digits. */
  value: string | boolean | null;
}

/** The path starts at the formula's own row, also inside an aggregate. */
export interface FieldNode extends Typed {
  kind: 'field';
  path: Path;
}

export interface OperationNode extends Typed {
  kind: 'operation';
  operation: Operation;
  args: Formula[];
}

export interface AggregateNode extends Typed {
  kind: 'aggregate';
  aggregate: FormulaAggregate;
  /** Zero or more refs, and then the many whose rows are aggregated. It names no `from` field. */
  over: Path;
  /** A count of rows has none. */
  of?: Formula;
  where?: Formula;
}

export type Formula = ConstantNode | FieldNode | OperationNode | AggregateNode;

export function childrenOf(formula: Formula): Formula[] {
  if (formula.kind === 'operation') return formula.args;
  return formula.kind === 'aggregate' ? [formula.of, formula.where].flatMap((each) => each ?? []) : [];
}

/** The formula and everything in it. It does not look into the formulas of the fields that it names. */
export function nodesIn(formula: Formula): Formula[] {
  return [formula, ...childrenOf(formula).flatMap(nodesIn)];
}

/** The paths that the formula names, including the many of each aggregate. */
export function pathsInFormula(formula: Formula): Path[] {
  return nodesIn(formula).flatMap((node) => {
    if (node.kind === 'aggregate') return [node.over];
    return node.kind === 'field' ? [node.path] : [];
  });
}

/** The fields that are read for one row at a time, so not those inside an aggregate. */
export function fieldsOutsideAggregates(formula: Formula): FieldNode[] {
  if (formula.kind === 'operation') return formula.args.flatMap(fieldsOutsideAggregates);
  return formula.kind === 'field' ? [formula] : [];
}
