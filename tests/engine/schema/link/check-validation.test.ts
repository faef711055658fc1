import fc from 'fast-check';
import { filter, map, mapKeys, omit } from 'lodash-es';
import { expect, test } from 'vitest';
import { evaluatesTo } from '../../../../engine/schema/link/validation.ts';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';
import { CORE_ONLY } from '../../../support/branch-schemas.ts';
import { loadSchemas } from '../../../support/registry.ts';
import { VALIDATED_FILES } from '../../../support/validated-project.ts';

const FILES = mapKeys(omit(VALIDATED_FILES, ['qiping.json', 'schemas/locales/de.json']), (_, path) =>
  path.replace('schemas/', ''),
);
const ORDER = 'entities/order.json';

function errorsOf(patch) {
  const drafts = map(mergePatch(FILES, patch), (json, place) => ({
    place,
    file: place,
    text: JSON.stringify(json),
  }));
  return filter(loadSchemas({ project: CORE_ONLY }, drafts).check(), { severity: 'error' });
}

const code = (more) => ({ title: 'Number', type: 'code', ...more });
const rule = (more) => ({ require: { dueOn: { gte: 'today' } }, message: 'Late', ...more });

/** Each is a pointer, the entry that it starts in, and the problem. */
const MISTAKES = [
  ['/validate/a/require/dueon', rule({ require: { dueon: 'today' } }), /dueOn/],
  ['/validate/b/require', rule({ require: {} }), /tests no field/],
  ['/validate/c/field', rule({ field: 'dueon' }), /dueOn/],
  ['/validate/d/message', rule({ message: '{customerId.name}' }), /only stored fields/],
  ['/validate/e/severity', rule({ require: { total: 1 }, severity: 'warning' }), /too late to warn/],
  ['/fields/a/pattern', code({ pattern: '^(?=a)' }), /without lookarounds/],
  ['/fields/b/pattern', code({ pattern: '(abc){900}' }), /too large/],
  ['/fields/c/pattern', code({ type: 'integer', pattern: '1' }), /text or code/],
  ['/fields/d/example', code({ pattern: '^1', example: '2' }), /does not match/],
  ['/fields/e/sequence', code({ sequence: 'PO{yyyy}' }), /one counter/],
  ['/fields/f/sequence', code({ sequence: '{YYYY}{00}' }), /Unknown placeholder "\{YYYY\}"/],
  ['/fields/g/sequence', code({ sequence: 'PO{0000}', maxLength: 5 }), /PO0001 is too long/],
  ['/fields/h/sequence', code({ type: 'integer', sequence: '{0}' }), /"type": "code"/],
  ['/fields/i/default', code({ default: { days: 1 } }), /Only a date/],
  ['/fields/j/default/caller', code({ default: { caller: 'account' } }), /ref to account/],
  [
    '/fields/k/default/caller',
    code({ type: 'ref', entity: 'customer', default: { caller: 'organisation' } }),
    /organisations\//,
  ],
  ['/fields/l/default/minutes', code({ type: 'day', default: { minutes: 1 } }), /Unknown offset/],
  ['/fields/m/requiredWhen/stat', code({ requiredWhen: { stat: 'sent' } }), /state/],
];

test('check names the place and the fix of each mistake', () => {
  const patch = { validate: {}, fields: {} };
  for (const [pointer, entry] of MISTAKES) patch[pointer.split('/')[1]][pointer.split('/')[2]] = entry;
  const errors = errorsOf({ [ORDER]: patch });
  for (const [pointer, , message] of MISTAKES)
    expect(errors).toContainEqual(
      expect.objectContaining({ file: ORDER, pointer, message: expect.stringMatching(message) }),
    );
  expect(errors).toHaveLength(MISTAKES.length);
});

test("check refuses a parameter's pattern that could take unbounded time", () => {
  const parameters = { prefix: { title: 'Number', type: 'text', value: 'aa', pattern: '(a)\\1' } };
  expect(errorsOf({ 'region.json': { parameters } })).toMatchObject([
    { pointer: '/parameters/prefix/pattern' },
  ]);
});

test('a rule is broken exactly where SQL would find it false', () => {
  const path = fc.constantFrom(...['a', 'b', 'c'].map((name) => [{ name, origin: { kind: 'column' } }]));
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 4, depthSize: 'large' },
      fc.record({ kind: fc.constantFrom('in', 'isNull'), path, values: fc.constant([1]) }),
      fc.record({ kind: fc.constant('not'), of: tie('condition') }),
      fc.record({ kind: fc.constantFrom('all', 'any'), of: fc.array(tie('condition'), { maxLength: 3 }) }),
    ),
  }));
  /** 1 is true and 0 is false. A comparison with an empty value gives `unknown`, which is 0.5 in SQL and 0 in a list. */
  const truth = ({ kind, of, path: [field] = [] }, row, unknown) => {
    if (kind === 'not') return 1 - truth(of, row, unknown);
    if (kind === 'all') return Math.min(1, ...of.map((each) => truth(each, row, unknown)));
    if (kind === 'any') return Math.max(0, ...of.map((each) => truth(each, row, unknown)));
    return kind === 'isNull' ? Number(row[field.name] === null) : (row[field.name] ?? unknown);
  };
  const value = fc.constantFrom(null, 0, 1);
  fc.assert(
    fc.property(condition, fc.record({ a: value, b: value, c: value }), (each, row) => {
      expect(truth(evaluatesTo(false, each), row, 0) === 1).toBe(truth(each, row, 0.5) === 0);
    }),
    { seed: 18, numRuns: 500 },
  );
});
