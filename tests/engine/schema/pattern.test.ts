import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseParameter } from '../../../engine/schema/configure/parameters.ts';
import { compilePattern, matchesPattern } from '../../../engine/schema/pattern.ts';
import { sampleOf } from '../../../engine/testing/writes/pattern-sample.ts';

const SEEDED = { seed: 18, numRuns: 150 };

/** Nested repeats and overlapping alternatives, which are what makes a backtracking engine explode. */
const { body } = fc.letrec((tie) => ({
  body: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.constantFrom('a', 'b', '.', '\\w', '\\d', '[ab]', '[^b]', '\\.'),
    fc.tuple(tie('body'), tie('body')).map((parts) => parts.join('')),
    fc.tuple(tie('body'), tie('body')).map(([left, right]) => `(?:${left}|${right})`),
    fc
      .tuple(tie('body'), fc.constantFrom('*', '+', '?', '{2}', '{1,3}', '+?'))
      .map(([inner, repeat]) => `(${inner})${repeat}`),
  ),
}));
const patterns = body.map((each) => `^${each}$`);

describe('a pattern', () => {
  test('matches what JavaScript would', () => {
    const texts = fc.string({ unit: fc.constantFrom('a', 'b', '1', '.', '气'), maxLength: 6 });
    fc.assert(
      fc.property(patterns, texts, (pattern, text) => {
        expect(matchesPattern(text, pattern)).toBe(new RegExp(pattern, 'u').test(text));
      }),
      SEEDED,
    );
  });

  // With backtracking these would not end, and the test would time out.
  test('ends on a long text that almost matches', () => {
    const text = `${'a'.repeat(1000)}!`;
    for (const pattern of ['^(a+)+$', '^(a|a)*$', '^(a|aa)+$', '^(\\w*\\s?)*$', '(.*a){20}$'])
      expect(matchesPattern(text, pattern)).toBe(false);
    fc.assert(
      fc.property(body, (each) => !matchesPattern(text, `^(${each})+#$`)),
      SEEDED,
    );
  });

  test.each(['(a)\\1', '(?=a)a', '(?<!a)b', '(a{1000}){1000}', '('])('refuses %s', (pattern) => {
    expect(() => compilePattern(pattern)).toThrow();
  });

  test('takes the escapes of JavaScript', () => {
    expect(matchesPattern('气瓶', '^[\\u4e00-\\u9fa5]+$')).toBe(true);
    expect(matchesPattern('Größe', '^\\p{L}+$')).toBe(true);
  });

  test("ends for a parameter's value too", () => {
    const parameter = { type: 'text', title: 'Name', value: 'a', pattern: '^(a+)+$' };
    expect(parseParameter('aaa', parameter)).toBe('aaa');
    expect(() => parseParameter(`${'a'.repeat(100)}!`, parameter)).toThrow('格式不正确');
  });

  test('is matched by the sample that the smoke tests enter', () => {
    const usual = fc.constantFrom(
      '^1[3-9]\\d{9}$',
      '^[\\u4e00-\\u9fa5]{2,4}$',
      '^[\\w.]+@\\w+\\.(com|org)$',
      '^[京津]\\p{Lu}-\\d{4,5}$',
    );
    fc.assert(
      fc.property(fc.oneof(usual, patterns), fc.nat(2), (pattern, variant) =>
        matchesPattern(sampleOf(pattern, variant), pattern),
      ),
      SEEDED,
    );
  });
});
