import fc from 'fast-check';
import { map, mapValues, times } from 'lodash-es';
import { expect, test } from 'vitest';
import { linkFormula } from '../../../../engine/schema/link/formula/formula.ts';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';
import { SourceLocation, tryLink } from '../../../../engine/schema/load/source-location.ts';
import { CORE_ONLY } from '../../../support/branch-schemas.ts';
import { formula, FORMULA_SCHEMAS } from '../../../support/formula-project.ts';
import { loadSchemas } from '../../../support/registry.ts';

function schemasWith(fields) {
  const files = mergePatch(FORMULA_SCHEMAS, { 'entities/sample.json': { fields } });
  const drafts = map(files, (json, place) => ({ place, file: place, text: JSON.stringify(json) }));
  return loadSchemas({ project: CORE_ONLY }, drafts);
}
const errorsWith = (fields) =>
  schemasWith(fields)
    .check()
    .filter(({ severity }) => severity === 'error');
const asFields = (specs) => Object.fromEntries(specs.map((spec, index) => [`f${index}`, spec]));

const MISTAKES = [
  ['a * wrod', 'At character 5: Unknown field of sample "wrod". Did you mean "word"?'],
  ['1 + parentId.yse', 'At character 5: Unknown field of sample "yse". Did you mean "yes"?'],
  ['a + ruond(b, 2)', 'At character 5: Unknown function "ruond". Did you mean "round"?'],
  ['a + (n * word)', 'At character 10: "*" needs a number here, but this is a text.'],
  ['word + code', 'Join texts with &.'],
  ['word = 5', 'At character 8: "=" needs a text here, but this is a number.'],
  ['if(a, 1, 2)', 'At character 4: "if" needs a condition here, but this is a number.'],
  ['if(yes, 1, "none")', 'At character 12: "if" needs a number here, but this is a text.'],
  ['not a = 1', 'not(a = b)'],
  ['on > "2024-02-30"', 'At character 6: ">" needs a day here, but this is a text.'],
  ['due + 1', 'edate(month, 1)'],
  ['round(a, n)', 'At character 10: "round" needs a whole number from -18 to 18'],
  ['round()', '"round" takes 1 or 2 arguments, not 0.'],
  ['kind = "gfit"', 'At character 8: Unknown value "gfit". Did you mean "gift"?'],
  ['word = ""', 'Write isBlank(value).'],
  ['1 + parts.a', 'At character 5: "parts.a" has several values. Put it inside sum'],
  ['sum(parts)', '"parts" is a many. Go on to one of its fields, or write count(parts).'],
  ['sum(a)', '"sum" takes the rows of a field of type many'],
  ['sum(parts.word)', '"sum" needs a number here, but this is a text.'],
  ['sum(parts.parts.a)', 'goes through two manys'],
  ['sum(parts.a * parentId.parts.a)', 'At character 15: This "sum" is over "parts".'],
  ['sum(parts.a * sum(parts.a * sum(parts.a)))', '3 aggregates inside one another. The limit is 2.'],
  ['parentId', 'but this is a ref.'],
  ['round(a 2)', 'At character 9: Unexpected "2". An operator or a comma is missing.'],
  ['(a + 1', 'At character 7: Unclosed (.'],
  ['a % 2', 'mod(a, b)'],
  ['yes ? 1 : 2', 'if(condition, a, b)'],
  ['1e999', 'no exponent'],
  ['1,5', 'Write one value'],
  ['word.constructor("x")()', 'Write one value'],
  ['constructor(1)', 'Unknown function "constructor"'],
  ['__proto__', 'Unknown field'],
  ['a'.padEnd(1001), 'can have 1000 characters'],
  [`${'-'.repeat(999)}a`, 'can be 50 operations deep'],
  ['a > 1', 'The formula gives a condition, not the type decimal.', { type: 'decimal' }],
  ['a', 'has no "required"', { required: true }],
  ['a', 'The field is public, but "a" is not.', { public: true }],
  ['if(yes, "sale", "loan")', 'At character 17: Unknown value "loan"', { type: 'enum', dictionary: 'kind' }],
];

test('check names each mistake once, with its file, its position and a likely fix', () => {
  expect(errorsWith(asFields(MISTAKES.map(([text, , more]) => formula(text, more))))).toEqual(
    MISTAKES.map(([, words], index) => ({
      severity: 'error',
      file: 'entities/sample.json',
      pointer: expect.stringMatching(`^/fields/f${index}/(formula|required)$`),
      message: expect.stringContaining(words),
    })),
  );
});

test('a cycle is named, also through a many', () => {
  expect(errorsWith({ one: formula('1 + two'), two: formula('2 * sum(parts.one)') })).toMatchObject([
    {
      pointer: '/fields/two/formula',
      message: expect.stringContaining('At character 9: A cycle: sample.one > sample.two > sample.one.'),
    },
  ]);
});

test('formulas that double at each step are refused where they pass the limit', () => {
  const doubling = times(60, (index) => formula(index === 0 ? 'a' : `f${index - 1} * f${index - 1}`));
  expect(errorsWith(asFields(doubling))).toMatchObject([
    { pointer: '/fields/f8/formula', message: expect.stringContaining('The limit is 500.') },
  ]);
});

const KINDS = [
  [formula('n * 2'), { type: 'integer' }],
  [formula('a * a + n'), { type: 'decimal', scale: 4 }],
  [formula('a * b'), { type: 'decimal', scale: 6 }],
  [formula('n / 3'), { type: 'decimal', scale: 2 }],
  [formula('round(b, 1)'), { type: 'decimal', scale: 1 }],
  [formula('a * b', { money: true }), { type: 'decimal', scale: 2, figure: 'fixed' }],
  [formula('sum(parts.big)'), { type: 'decimal', scale: 2, digits: 18 }],
  [formula('code & n', { type: 'code' }), { type: 'code' }],
  [formula('coalesce(at, on)'), { type: 'day' }],
  [
    formula('coalesce(kind, parentId.kind)'),
    { type: 'enum', options: [{ value: 'sale' }, { value: 'gift' }] },
  ],
  [formula('if(yes, "gift", kind)', { type: 'enum', dictionary: 'kind' }), { type: 'enum' }],
];

test("a field's type follows from its formula", () => {
  const { fields } = schemasWith(asFields(map(KINDS, 0)))
    .catalog()
    .entities.get('sample');
  expect(mapValues(asFields(KINDS), (_, name) => fields.get(name))).toMatchObject(asFields(map(KINDS, 1)));
});

test('any text is either a formula or one problem, and none runs as code', () => {
  const { fields } = schemasWith({}).catalog().entities.get('sample');
  const token = fc.oneof(
    fc.constantFrom(
      ...'a n word parts on if sum round not and this null constructor __proto__ toString'.split(' '),
    ),
    fc.constantFrom(...'()()(),,.+-*/&=<>!"\'\\[]?:;`$%1 \0'),
    fc.constant('globalThis.wasRun=1'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const texts = fc.tuple(fc.array(token, { maxLength: 8 }), fc.constantFrom(1, 1, 1, 300));
  fc.assert(
    fc.property(texts, ([tokens, repeats]) => {
      const problems = [];
      const resolve = (name, at) => [fields.get(name) ?? at.fail('Unknown')];
      const text = tokens.join('').repeat(repeats).slice(0, 1000);
      const linked = tryLink(() => linkFormula(text, new SourceLocation(problems, []), resolve));
      expect(problems).toHaveLength(linked ? 0 : 1);
    }),
    { seed: 18, numRuns: 5000 },
  );
  expect(globalThis.wasRun).toBeUndefined();
});
