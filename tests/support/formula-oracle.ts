/**
 * Random formulas, each with its own way to compute itself. Numbers are exact fractions of BigInts, so this shares
 * neither code nor method with the SQL.
 */
import fc from 'fast-check';

const abs = (n) => (n < 0n ? -n : n);
const fraction = (n, d = 1n) => (d < 0n ? { n: -n, d: -d } : { n, d });
const ZERO = fraction(0n);

export function parseFraction(text) {
  if (text === null) return null;
  const [whole, decimals = ''] = String(text).split('.');
  return fraction(BigInt(whole + decimals), 10n ** BigInt(decimals.length));
}

const add = (a, b) => fraction(a.n * b.d + b.n * a.d, a.d * b.d);
const negate = (a) => fraction(-a.n, a.d);
const subtract = (a, b) => add(a, negate(b));
const multiply = (a, b) => fraction(a.n * b.n, a.d * b.d);
const divide = (a, b) => (b.n === 0n ? null : fraction(a.n * b.d, a.d * b.n));
export const compare = (a, b) => Math.sign(Number(subtract(a, b).n));
const floor = ({ n, d }) => fraction(n / d - (n % d < 0n ? 1n : 0n));

/** `carries` says from the part that is cut off whether the last digit goes away from zero. */
const rounding = (carries) => (value, decimals) => {
  const step = decimals < 0 ? fraction(10n ** BigInt(-decimals)) : fraction(1n, 10n ** BigInt(decimals));
  const { n, d } = divide(value, step);
  const steps = abs(n) / d + (carries(abs(n) % d, d) ? 1n : 0n);
  return multiply(fraction(n < 0n ? -steps : steps), step);
};
export const round = rounding((rest, d) => 2n * rest >= d);
const ROUNDINGS = { round, roundUp: rounding((rest) => rest > 0n), roundDown: rounding(() => false) };

const strict =
  (compute) =>
  (...values) =>
    values.includes(null) ? null : compute(...values);
const present = (values) => values.filter((value) => value !== null);
const total = (values) => present(values).reduce(add, ZERO);
const extreme = (sign) => (values) => present(values).toSorted((a, b) => sign * compare(a, b))[0] ?? null;

const ARITHMETIC = { '+': add, '-': subtract, '*': multiply, '/': divide };
const FUNCTIONS_OF_ONE = {
  '-': negate,
  abs: ({ n, d }) => fraction(abs(n), d),
  floor,
  ceiling: (value) => negate(floor(negate(value))),
};
const FUNCTIONS_OF_TWO = {
  coalesce: (a, b) => a ?? b,
  SUM: (...values) => total(values),
  min: (...values) => extreme(1)(values),
  Max: (...values) => extreme(-1)(values),
  mod: strict((a, b) => (b.n === 0n ? null : subtract(a, multiply(b, floor(divide(a, b)))))),
};
const COMPARISONS = { '=': [0], '<>': [-1, 1], '<': [-1], '<=': [-1, 0], '>': [1], '>=': [0, 1] };
const LOGIC = {
  and: (a, b) => (a === false || b === false ? false : ((a && b) ?? null)),
  OR: (a, b) => (a || b ? true : a === null || b === null ? null : false),
};
const AGGREGATES = {
  sum: total,
  min: extreme(1),
  max: extreme(-1),
  count: (values) => fraction(BigInt(present(values).length)),
  avg: (values) => divide(total(values), fraction(BigInt(present(values).length))),
};

const entryOf = (table) => fc.constantFrom(...Object.entries(table));
const node = (text, compute, ...parts) => ({
  text,
  valueOn: (rows) => compute(...parts.map((part) => part.valueOn(rows))),
});

const constants = fc
  .constantFrom('0', '1', '2', '3', '7', '0.5', '1.5', '0.005', '100', '999999999999999999')
  .map((text) => node(text, () => parseFraction(text)));
const fieldsOf = (prefix, rowIn) =>
  fc.constantFrom('a', 'b', 'n', 'big').map((name) => ({
    text: prefix + name,
    valueOn: (rows) => parseFraction(rowIn(rows)?.[name] ?? null),
  }));

function grammar(leaves) {
  const sized = { maxDepth: 3, depthIdentifier: fc.createDepthIdentifier(), depthSize: 'xlarge' };
  return fc.letrec((tie) => {
    const [number, condition] = [tie('number'), tie('condition')];
    const comparing = (side) =>
      fc.tuple(entryOf(COMPARISONS), side, side).map(([[op, signs], a, b]) =>
        node(
          `${a.text} ${op} ${b.text}`,
          strict((x, y) => signs.includes(compare(x, y))),
          a,
          b,
        ),
      );
    const arithmetic = fc
      .tuple(entryOf(ARITHMETIC), number, number)
      .map(([[op, compute], a, b]) => node(`(${a.text} ${op} ${b.text})`, strict(compute), a, b));
    return {
      number: fc.oneof(
        sized,
        leaves,
        { weight: 4, arbitrary: arithmetic },
        fc
          .tuple(entryOf(FUNCTIONS_OF_ONE), number)
          .map(([[name, compute], a]) => node(`${name}(${a.text})`, strict(compute), a)),
        fc
          .tuple(entryOf(FUNCTIONS_OF_TWO), number, number)
          .map(([[name, compute], a, b]) => node(`${name}(${a.text}, ${b.text})`, compute, a, b)),
        fc
          .tuple(entryOf(ROUNDINGS), number, fc.integer({ min: -2, max: 4 }))
          .map(([[name, compute], a, decimals]) =>
            node(
              `${name}(${a.text}, ${decimals})`,
              strict((value) => compute(value, decimals)),
              a,
            ),
          ),
        fc
          .tuple(condition, number, number)
          .map(([test, a, b]) =>
            node(`if(${test.text}, ${a.text}, ${b.text})`, (holds, x, y) => (holds ? x : y), test, a, b),
          ),
      ),
      condition: fc.oneof(
        sized,
        comparing(leaves),
        comparing(number),
        number.map((a) => node(`isBlank(${a.text})`, (value) => value === null, a)),
        condition.map((a) =>
          node(
            `not(${a.text})`,
            strict((holds) => !holds),
            a,
          ),
        ),
        fc
          .tuple(entryOf(LOGIC), condition, condition)
          .map(([[op, compute], a, b]) => node(`(${a.text} ${op} ${b.text})`, compute, a, b)),
      ),
    };
  });
}

const ofRow = fc.oneof(
  constants,
  fieldsOf('', ({ row }) => row),
  fieldsOf('parentId.', ({ row }) => row.parent),
);
const ofLine = fieldsOf('parts.', ({ line }) => line);
const perLine = grammar(fc.oneof(ofLine, ofRow));

const aggregates = fc
  .tuple(
    entryOf(AGGREGATES),
    ofLine,
    entryOf(ARITHMETIC),
    fc.oneof(ofLine, ofRow),
    fc.option(perLine.condition),
  )
  .map(([[name, combine], a, [op, compute], b, where]) => ({
    text: `${name}(${a.text} ${op} ${b.text}${where ? `, ${where.text}` : ''})`,
    valueOn: ({ row }) =>
      combine(
        row.parts
          .filter((line) => !where || where.valueOn({ row, line }))
          .map((line) => strict(compute)(a.valueOn({ row, line }), b.valueOn({ row, line }))),
      ),
  }));

/** Formulas over the entity `sample`. `valueOn({ row })` takes a row with its `parent` and its `parts`. */
export const numberFormulas = grammar(fc.oneof({ weight: 5, arbitrary: ofRow }, aggregates)).number;
