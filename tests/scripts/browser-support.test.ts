import { compileSchemaValidatorsCode } from '@rjsf/validator-ajv8/compileSchemaValidators';
import { Linter } from 'eslint';
import { map } from 'lodash-es';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { BUILD_TARGETS } from '../../scripts/browser-support/browsers.js';
import { checkBrowserSupport } from '../../scripts/browser-support/plugin.js';
import { unsupportedCss } from '../../scripts/browser-support/unsupported-css.js';
import { unsupportedJs } from '../../scripts/browser-support/unsupported-js.js';

test.each([
  ['rows.toReversed()', ['.toReversed']],
  ['Object.groupBy(rows, key)', ['Object.groupBy']],
  ['AbortSignal.timeout(5)', ['AbortSignal.timeout']],
  ['new window.BroadcastChannel(name)', ['BroadcastChannel']],
  ['crypto.randomUUID()', ['.randomUUID']],
  ['requestIdleCallback(work)', ['requestIdleCallback']],
  ['/(?<!a)b/.test(text)', ['regex lookbehind']],
  ['text.replaceAll(/(?<year>a)/g, "").includes(rows.flat())', []],
  ['// rows.toReversed()', []],
])('the script %s lacks %j', (code, features) => {
  expect(unsupportedJs(code)).toEqual(features);
});

test.each([
  [':where(.a) b, html:has(.c) { color: red }', [':where', ':has']],
  ['a { inset: 0; aspect-ratio: 1; rotate: 1deg }', ['inset', 'aspect-ratio', 'rotate']],
  ['a { height: 100dvh; color: color-mix(in srgb, red, blue) }', ['dvh', 'color-mix()']],
  ['a { display: flex; align-items: end }', ['align-items: end']],
  ['@container (min-width: 1px) { a:hover, a:focus-visible { top: 0 } }', ['@container', ':focus-visible']],
  ['a:focus-visible { display: flex; gap: 1px; width: min(1px, 2vw); accent-color: red }', []],
])('the style sheet %s lacks %j', (text, features) => {
  expect(map(unsupportedCss(text), 'feature')).toEqual(features);
});

function buildOf(code) {
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === 'entry' ? id : null),
    load: (id) => (id === 'entry' ? code : null),
  };
  const output = { codeSplitting: { groups: [{ name: 'polyfills', test: /core-js/ }] } };
  return build({
    configFile: false,
    logLevel: 'silent',
    plugins: [entry, checkBrowserSupport],
    build: { write: false, target: BUILD_TARGETS, rolldownOptions: { input: 'entry', output } },
  });
}

test('the build fails on a missing built-in until it has a polyfill, and on a lookbehind', async () => {
  const use = 'console.log(window.rows.toReversed());';
  await expect(buildOf(use)).rejects.toThrow('entry: .toReversed');
  await expect(buildOf(`import 'core-js/modules/es.array.to-reversed.js'; ${use}`)).resolves.toBeDefined();
  await expect(buildOf('console.log(/(?<=a)b/.test(window.name));')).rejects.toThrow('regex lookbehind');
});

test("a form's validator, which the build never sees, needs nothing newer than ES2020", () => {
  const code = compileSchemaValidatorsCode({
    type: 'object',
    required: ['name'],
    properties: {
      name: { type: ['string', 'null'], minLength: 1, maxLength: 9, pattern: '^\\d{4}$' },
      weight: { type: 'number', minimum: 0 },
      tags: { type: 'array', uniqueItems: true, items: { enum: ['a', 'b'] } },
    },
  });
  expect(unsupportedJs(code)).toEqual([]);
  expect(new Linter().verify(code, { languageOptions: { ecmaVersion: 2020 } })).toEqual([]);
});
