import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeInAddress, labelPattern } from '../../../engine/schema/label-address.ts';

const patterns = ['/q/{code}', '/q/{number}/{code}', '{site}?city={number}&id={code}'].map((template) =>
  labelPattern(template, { site: 'https://gas.example/show' }),
);

test('any code comes back out of its address', () => {
  fc.assert(
    fc.property(
      fc.string({ minLength: 1, unit: 'grapheme' }),
      fc.constantFrom('/q/', 'http://10.0.0.8:80/Q/1101/', 'http://gas.example/show?city=11&id='),
      fc.constantFrom('', '/', '?lang=en', '#top', '/?next=/q/other'),
      (code, start, end) =>
        void expect(codeInAddress(start + encodeURIComponent(code) + end, patterns)).toBe(code),
    ),
    { seed: 20_270_101, numRuns: 300 },
  );
});

test.each([
  'BJ101',
  'A/q/1',
  'http://other.example/p/1',
  'https://gasXexample/show?city=11&id=1',
  '/q/%E0',
  '/q/',
])('%s is no label', (text) => expect(codeInAddress(text, patterns)).toBeUndefined());
