/** Turns a formula's text into a typed tree. The caller says what its names mean. */
import { expandPath } from '../../conditions.ts';
import { isMany } from '../../fields.ts';
import type { Formula, FormulaType } from '../../formula.ts';
import type { SourceLocation } from '../../load/source-location.ts';
import type { Field, Path } from '../../model.ts';
import { AGGREGATES, dotted, fieldsOfLines, isOverRows, isWholeMany, linkAggregate } from './aggregate.ts';
import { checkComparison } from './choices.ts';
import { FUNCTIONS } from './functions.ts';
import { checkExpansion } from './limits.ts';
import { linkOperation } from './operation.ts';
import { atCharacter, type CallSyntax, parseFormula, type Syntax } from './parse.ts';

/** Gives the path that a name such as lines.amount stands for, or fails at `location`. */
export type NameResolver = (name: string, location: SourceLocation) => Path;

const TYPES_OF_FIELDS: Partial<Record<Field['type'], FormulaType>> = {
  integer: 'number',
  decimal: 'number',
  text: 'text',
  code: 'text',
  list: 'text',
  flags: 'text',
  boolean: 'boolean',
  day: 'day',
  month: 'month',
  instant: 'instant',
  ref: 'ref',
  id: 'ref',
  many: 'ref',
  file: 'file',
};

const WORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

const SIGNATURES = new Map(Object.entries(FUNCTIONS).map(([name, each]) => [name.toLowerCase(), each]));
const FUNCTION_NAMES = [...Object.keys(FUNCTIONS).filter((name) => /^\w/.test(name)), 'count', 'avg'];

export function formulaTypeOf({ type, options }: Pick<Field, 'type' | 'options'>): FormulaType | undefined {
  if (type !== 'enum') return TYPES_OF_FIELDS[type];
  return typeof options?.[0]?.value === 'number' ? 'number' : 'text';
}

function linkName(name: string, index: number, location: SourceLocation, resolve: NameResolver): Formula {
  const word = WORDS.get(name.toLowerCase());
  if (word !== undefined)
    return { kind: 'constant', value: word, type: word === null ? 'empty' : 'boolean', index, scale: 0 };
  const at = atCharacter(location, index);
  const path = resolve(name, at);
  const field = path.at(-1) as Field;
  const type =
    formulaTypeOf(field) ?? at.fail(`A formula cannot read "${name}", which is of type ${field.type}.`);
  if (field.origin.kind === 'ordinal' || field.encrypted) at.fail(`A formula cannot read "${name}".`);
  const [first, second] = expandPath(path).filter(isMany);
  if (second)
    at.fail(
      `"${name}" goes through two manys. Give ${first?.target?.name} a formula over "${second.name}", and name that.`,
    );
  // A report's measure is not rounded to its scale.
  const isApproximate = type === 'number' && field.origin.kind === 'measure';
  return { kind: 'field', path, type, index, scale: field.scale ?? 0, isApproximate };
}

function linkCall(call: CallSyntax, args: Formula[], location: SourceLocation): Formula {
  const name = call.name.toLowerCase();
  const [first] = args;
  // A negative number is a constant too, so that it can say where to round.
  if (name === '-' && args.length === 1 && first?.kind === 'constant' && first.type === 'number')
    return { ...first, value: `-${first.value}`.replace('--', ''), index: call.index };
  const whole = args.slice(name === 'count' ? 1 : 0).find(isWholeMany);
  if (whole)
    atCharacter(location, whole.index).fail(
      `"${dotted(whole.path)}" is a many. Go on to one of its fields, or write count(${dotted(whole.path)}).`,
    );
  const aggregate = AGGREGATES.get(name);
  if (aggregate && isOverRows(aggregate, args)) return linkAggregate(call, aggregate, args, location);
  if (name === '=' || name === '<>') checkComparison(args, location);
  return linkOperation(call, SIGNATURES.get(name) ?? [], args, location);
}

function linkSyntax(syntax: Syntax, location: SourceLocation, resolve: NameResolver): Formula {
  const { index } = syntax;
  switch (syntax.kind) {
    case 'number':
      return {
        kind: 'constant',
        value: syntax.text,
        type: 'number',
        index,
        scale: syntax.text.split('.')[1]?.length ?? 0,
      };
    case 'text':
      return { kind: 'constant', value: syntax.text, type: 'text', index, scale: 0 };
    case 'name':
      return linkName(syntax.text, index, location, resolve);
    case 'call': {
      const name = syntax.name.toLowerCase();
      if (!SIGNATURES.has(name) && !AGGREGATES.has(name))
        atCharacter(location, index).expect(syntax.name, FUNCTION_NAMES, 'function');
      return linkCall(
        syntax,
        syntax.args.map((each) => linkSyntax(each, location, resolve)),
        location,
      );
    }
  }
}

export function linkFormula(text: string, location: SourceLocation, resolve: NameResolver): Formula {
  const formula = linkSyntax(parseFormula(text, location), location, resolve);
  const [several] = fieldsOfLines(formula);
  if (several)
    atCharacter(location, several.index).fail(
      `"${dotted(several.path)}" has several values. Put it inside sum, count, min, max or avg.`,
    );
  checkExpansion(formula, location);
  return formula;
}
