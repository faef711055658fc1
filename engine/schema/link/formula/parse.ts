/** Reads a formula's text into a tree. An operator becomes a call, so that it is typed like a function. */
import jsep from 'jsep';
import type { SourceLocation } from '../../load/source-location.ts';

export const MAX_FORMULA_LENGTH = 1000;
export const MAX_FORMULA_DEPTH = 50;

export type Syntax = { index: number } & (
  { kind: 'number' | 'text' | 'name'; text: string } | { kind: 'call'; name: string; args: Syntax[] }
);
export type CallSyntax = Extract<Syntax, { kind: 'call' }>;

/** From the loosest to the tightest. */
const BINARY_OPERATORS = [
  ['or', 'Or', 'OR', '||'],
  ['and', 'And', 'AND', '&&'],
  ['=', '==', '<>', '!=', '<', '<=', '>', '>='],
  ['&'],
  ['+', '-'],
  ['*', '/'],
];
const UNARY_OPERATORS = ['-', '+', 'not', 'Not', 'NOT', '!'];
const SYNONYMS: Record<string, string> = { '||': 'or', '&&': 'and', '==': '=', '!=': '<>', '!': 'not' };

const HINTS: Record<string, string> = {
  '%': 'Write mod(a, b) for a remainder, or divide by 100 for a percentage.',
  '?': 'Write if(condition, a, b).',
  ';': 'Separate arguments with commas.',
  '"': 'Write a quotation mark inside a text as \\".',
};

/** Where the tokens that jsep has begun to read start. It records no positions itself. */
let tokenStarts: number[] = [];

jsep.removeAllBinaryOps();
jsep.removeAllUnaryOps();
jsep.removeAllLiterals();
BINARY_OPERATORS.forEach((level, index) => level.forEach((each) => jsep.addBinaryOp(each, index + 1)));
UNARY_OPERATORS.forEach((each) => jsep.addUnaryOp(each));
jsep.hooks.add('gobble-token', function recordStart(env) {
  tokenStarts.push(this.index);
  // jsep runs `after-token` for a number only if a hook has read it.
  if (/[\d.]/.test(this.char)) env.node = this.gobbleNumericLiteral();
});
jsep.hooks.add('after-token', ({ node }) => {
  const start = tokenStarts.pop();
  if (node) node.start ??= start;
});
jsep.hooks.add(
  'after-expression',
  // jsep would read `f(a b)` as two arguments.
  function expectEnd({ node }) {
    if (node && !['', ',', ')'].includes(this.char))
      this.throwError(
        `Unexpected "${this.char}". ${HINTS[this.char] ?? 'An operator or a comma is missing'}`,
      );
  },
  true,
);

/** The location of one character of the formula at `location`. */
export function atCharacter(location: SourceLocation, index: number): SourceLocation {
  return location.withPrefix(`At character ${index + 1}: `);
}

function dottedName(expression: jsep.Expression): string | undefined {
  const node = expression as jsep.CoreExpression;
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression' || node.computed || node.optional) return undefined;
  const owner = dottedName(node.object);
  return owner && `${owner}.${dottedName(node.property)}`;
}

function startOf(node: jsep.Expression): number {
  if (node.type === 'BinaryExpression') return startOf(node.left as jsep.Expression);
  return Number(node.start ?? 0);
}

function literalSyntax({ value, raw }: jsep.Literal, index: number, at: SourceLocation): Syntax {
  if (typeof value === 'string') {
    if (value.includes('\0')) at.fail('A text cannot hold the character U+0000. Remove it.');
    return { kind: 'text', text: value, index };
  }
  if (!/^\d{0,18}(\.\d{0,18})?$/.test(raw))
    at.fail('Write a number with at most 18 digits on each side of the point, and no exponent.');
  return { kind: 'number', text: raw, index };
}

function toSyntax(expression: jsep.Expression, location: SourceLocation, depth: number): Syntax {
  const [node, index] = [expression as jsep.CoreExpression, startOf(expression)];
  const at = atCharacter(location, index);
  if (depth > MAX_FORMULA_DEPTH)
    at.fail(`A formula can be ${MAX_FORMULA_DEPTH} operations deep. Move a part into a field of its own.`);
  const call = (name: string, args: jsep.Expression[]): Syntax => ({
    kind: 'call',
    name: Object.hasOwn(SYNONYMS, name) ? String(SYNONYMS[name]) : name,
    args: args.map((each) => toSyntax(each, location, depth + 1)),
    index,
  });
  const name = dottedName(node);
  if (name) return { kind: 'name', text: name, index };
  if (node.type === 'Literal') return literalSyntax(node, index, at);
  if (node.type === 'BinaryExpression') return call(node.operator, [node.left, node.right]);
  if (node.type === 'UnaryExpression') return call(node.operator, [node.argument]);
  if (node.type === 'CallExpression' && node.callee.type === 'Identifier')
    return call(String(node.callee.name), node.arguments);
  return at.fail(
    'Write one value, from numbers, "texts", fields, operators and functions such as round(a, 2).',
  );
}

function runJsep(text: string, location: SourceLocation): jsep.Expression {
  tokenStarts = [];
  try {
    return jsep(text);
  } catch (error) {
    const { index, description } = error as { index?: number; description?: string };
    if (index === undefined) throw error;
    return atCharacter(location, index).fail(`${description?.trim().replace(/\.$/, '')}.`);
  }
}

export function parseFormula(text: string, location: SourceLocation): Syntax {
  if (text.length > MAX_FORMULA_LENGTH)
    location.fail(
      `A formula can have ${MAX_FORMULA_LENGTH} characters. Move a part into a field of its own.`,
    );
  // A spreadsheet's formula begins with an equals sign. The space keeps the positions.
  return toSyntax(runJsep(text.replace(/^=/, ' '), location), location, 0);
}
