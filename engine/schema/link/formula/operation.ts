/** Types a call: finds the signature that its arguments fit, and converts them to it. */
import { map, maxBy, uniq } from 'lodash-es';
import { isDay, isMonth } from '../../calendar.ts';
import type { Formula, FormulaType, Operation } from '../../formula.ts';
import type { SourceLocation } from '../../load/source-location.ts';
import { type Parameter, type Signature, widestScale } from './functions.ts';
import { atCharacter, type CallSyntax } from './parse.ts';

/** From the coarsest to the finest. Dates of different types are compared as the coarser one. */
const DATE_TYPES: FormulaType[] = ['month', 'day', 'instant'];
export const ORDERED_TYPES: FormulaType[] = ['number', ...DATE_TYPES];
const MAX_ROUNDING = 18;

export const TYPE_WORDS: Record<Parameter, string> = {
  number: 'a number',
  text: 'a text',
  boolean: 'a condition',
  day: 'a day',
  month: 'a month',
  instant: 'an instant',
  ref: 'a ref',
  file: 'a file',
  empty: 'null',
  same: 'a value',
  any: 'a value',
  ordered: 'a number or a date',
  decimals: `a whole number from -${MAX_ROUNDING} to ${MAX_ROUNDING}, written out`,
};

/** A text such as "2026-03-15" stands for a date wherever one is expected. */
function asDateConstant(arg: Formula): Formula {
  if (arg.kind !== 'constant' || arg.type !== 'text') return arg;
  const text = String(arg.value);
  if (isMonth(text)) return { ...arg, type: 'month', value: `${text}-01` };
  return isDay(text) ? { ...arg, type: 'day' } : arg;
}

function convert(given: Formula, type: FormulaType): Formula | undefined {
  const arg = DATE_TYPES.includes(type) ? asDateConstant(given) : given;
  const through = (operation: Operation): Formula => ({
    kind: 'operation',
    operation,
    args: [arg],
    type,
    index: arg.index,
    scale: 0,
  });
  if (arg.type === type) return arg;
  if (arg.type === 'empty') return { kind: 'constant', value: null, type, index: arg.index, scale: 0 };
  if (type === 'text' && ORDERED_TYPES.includes(arg.type)) return through('toText');
  if (type === 'day' && arg.type === 'instant') return through('toDay');
  return type === 'month' && DATE_TYPES.includes(arg.type) ? through('toMonth') : undefined;
}

/** The one type that these arguments must get. */
function commonType(args: Formula[]): FormulaType {
  const types = map(args, 'type').filter((type) => type !== 'empty');
  if (!types.some((type) => DATE_TYPES.includes(type))) return types[0] ?? 'text';
  return DATE_TYPES.find((type) => args.some((arg) => asDateConstant(arg).type === type)) as FormulaType;
}

function fitParameter(arg: Formula, parameter: Parameter, common: FormulaType): Formula | undefined {
  switch (parameter) {
    case 'any':
      return arg;
    case 'decimals': {
      const isWhole = arg.kind === 'constant' && arg.type === 'number' && arg.scale === 0;
      return isWhole && Math.abs(Number(arg.value)) <= MAX_ROUNDING ? arg : undefined;
    }
    case 'ordered':
      return ORDERED_TYPES.includes(common) ? convert(arg, common) : undefined;
    case 'same':
      // A comparison of a text with a number is a mistake, so neither is converted.
      return common === 'text' && ORDERED_TYPES.includes(arg.type) ? undefined : convert(arg, common);
    default:
      return convert(arg, parameter);
  }
}

function takesCount({ parameters: { length }, last }: Signature, count: number): boolean {
  return (
    count === length ||
    (last === 'optional' && count === length - 1) ||
    (last === 'repeated' && count > length)
  );
}

function describeCounts(signatures: Signature[]): string {
  const counts = signatures.flatMap(({ parameters: { length }, last }) => {
    if (last === 'optional') return [length - 1, length];
    return last === 'repeated' ? `${length} or more` : length;
  });
  return uniq(counts).join(' or ');
}

interface Mismatch {
  position: number;
  expected: Parameter;
}

function applySignature(signature: Signature, given: Formula[], index: number): Formula | Mismatch {
  const { operation, parameters, result } = signature;
  const parameterAt = (position: number): Parameter =>
    parameters[position] ?? (parameters.at(-1) as Parameter);
  const isCommon = (position: number): boolean => ['same', 'ordered'].includes(parameterAt(position));
  const common = commonType(given.filter((_, position) => isCommon(position)));
  const args: Formula[] = [];
  for (const [position, arg] of given.entries()) {
    const parameter = parameterAt(position);
    const fitted = fitParameter(arg, parameter, common);
    const isCommonWrong = parameter === 'ordered' && !ORDERED_TYPES.includes(common);
    if (!fitted) return { position, expected: isCommon(position) && !isCommonWrong ? common : parameter };
    args.push(fitted);
  }
  const type = result === 'same' ? common : result;
  const node: Formula = { kind: 'operation', operation, args, type, index, scale: 0 };
  if (type !== 'number') return node;
  return {
    ...node,
    scale: (signature.scale ?? widestScale)(args),
    isApproximate: signature.isApproximate ?? args.some(({ isApproximate }) => isApproximate),
  };
}

function likelyFix(name: string, args: Formula[]): string {
  const types = map(args, 'type');
  if (name === '+' && types.includes('text')) return ' Join texts with &.';
  if (name === '+' && types[0] === 'number' && types[1] === 'day') return ' Write the date first.';
  if (['+', '-', 'days'].includes(name) && types.includes('month'))
    return ' Move a month with edate(month, 1), or take its last day with eomonth(month, 0).';
  if (name.toLowerCase() === 'not') return ' Put what it denies in parentheses: not(a = b).';
  return types.includes('boolean') ? ' Turn a condition into a value with if(condition, a, b).' : '';
}

export function linkOperation(
  { name, index }: CallSyntax,
  signatures: Signature[],
  args: Formula[],
  location: SourceLocation,
): Formula {
  const candidates = signatures.filter((signature) => takesCount(signature, args.length));
  if (candidates.length === 0)
    atCharacter(location, index).fail(
      `"${name}" takes ${describeCounts(signatures)} arguments, not ${args.length}.`,
    );
  const mismatches: Mismatch[] = [];
  for (const signature of candidates) {
    const applied = applySignature(signature, args, index);
    if ('kind' in applied) return applied;
    mismatches.push(applied);
  }
  // The signatures that fit longest are most likely the ones that were meant.
  const { position } = maxBy(mismatches, 'position') as Mismatch;
  const expected = mismatches
    .filter((each) => each.position === position)
    .map((each) => TYPE_WORDS[each.expected]);
  const wrong = args[position] as Formula;
  return atCharacter(location, wrong.index).fail(
    `"${name}" needs ${uniq(expected).join(' or ')} here, but this is ${TYPE_WORDS[wrong.type]}.${likelyFix(name, args)}`,
  );
}
