/** Types sum, count, min, max and avg over the rows of a many. */
import { compact, map } from 'lodash-es';
import { expandPath } from '../../conditions.ts';
import { isMany } from '../../fields.ts';
import {
  type FieldNode,
  fieldsOutsideAggregates,
  type Formula,
  type FormulaAggregate,
} from '../../formula.ts';
import type { SourceLocation } from '../../load/source-location.ts';
import type { Path } from '../../model.ts';
import { QUOTIENT_SCALE } from './functions.ts';
import { ORDERED_TYPES, TYPE_WORDS } from './operation.ts';
import { atCharacter, type CallSyntax } from './parse.ts';

export const AGGREGATES = new Map<string, FormulaAggregate>([
  ['sum', 'sum'],
  ['count', 'count'],
  ['min', 'min'],
  ['max', 'max'],
  ['avg', 'avg'],
  ['average', 'avg'],
]);

export const dotted = (path: Path): string => map(path, 'name').join('.');

/** The path up to and with its many. It is empty if the field has one value. */
function manyOf({ path }: FieldNode): Path {
  const steps = expandPath(path);
  return steps.slice(0, steps.findIndex(isMany) + 1);
}

/** The fields that have a value for each row of a many, and that no aggregate has taken yet. */
export function fieldsOfLines(formula: Formula): FieldNode[] {
  return fieldsOutsideAggregates(formula).filter((node) => manyOf(node).length > 0);
}

export function isWholeMany(formula: Formula): formula is FieldNode {
  return formula.kind === 'field' && formula.path.slice(-1).some(isMany);
}

/** min(a, b) compares two values, and min(lines.a) or min(lines.a, condition) the rows of a many. */
export function isOverRows(aggregate: FormulaAggregate, [, second]: Formula[]): boolean {
  return aggregate === 'count' || aggregate === 'avg' || !second || second.type === 'boolean';
}

function commonMany({ name, index }: CallSyntax, args: Formula[], location: SourceLocation): Path {
  const [first, ...others] = args.flatMap(fieldsOfLines);
  if (!first)
    return atCharacter(location, index).fail(
      `"${name}" takes the rows of a field of type many, as in ${name}(lines.amount).`,
    );
  const over = manyOf(first);
  const stray = others.find((node) => dotted(manyOf(node)) !== dotted(over));
  if (stray)
    atCharacter(location, stray.index).fail(
      `This "${name}" is over "${dotted(over)}". Give "${dotted(manyOf(stray))}" one of its own.`,
    );
  return over;
}

/** The decimals of a sum, a least or a greatest value are those of its rows. */
function resultOf(
  aggregate: FormulaAggregate,
  of: Formula,
): Pick<Formula, 'type' | 'scale' | 'isApproximate'> {
  if (aggregate === 'count') return { type: 'number', scale: 0 };
  if (aggregate === 'avg')
    return { type: 'number', scale: Math.max(QUOTIENT_SCALE, of.scale), isApproximate: true };
  return { type: of.type, scale: of.scale, isApproximate: of.isApproximate };
}

export function linkAggregate(
  call: CallSyntax,
  aggregate: FormulaAggregate,
  args: Formula[],
  location: SourceLocation,
): Formula {
  const { name, index } = call;
  const [of, where] = args;
  if (!of || args.length > 2 || (where && where.type !== 'boolean'))
    return atCharacter(location, index).fail(
      `"${name}" takes a value and perhaps a condition, as in ${name}(lines.amount, lines.amount > 0).`,
    );
  const over = commonMany(call, compact([of, where]), location);
  const isOrdering = aggregate === 'min' || aggregate === 'max';
  if (aggregate !== 'count' && !(isOrdering ? ORDERED_TYPES : ['number']).includes(of.type))
    atCharacter(location, of.index).fail(
      `"${name}" needs ${TYPE_WORDS[isOrdering ? 'ordered' : 'number']} here, but this is ${TYPE_WORDS[of.type]}.`,
    );
  return {
    kind: 'aggregate',
    aggregate,
    over,
    of: isWholeMany(of) ? undefined : of,
    where,
    index,
    ...resultOf(aggregate, of),
  };
}
