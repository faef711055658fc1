import { join } from 'node:path';
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { loadSchemas } from '../../../support/registry.ts';
import { readUpstream } from '../../../../app/commands/upstream.ts';
import { scratchFolder, writeSchemas } from '../../../support/city.ts';
import { listPage, schemasWith } from '../../../support/schemas.ts';

const old = (name, more = {}) =>
  listPage({ source: undefined, endpoint: { path: `/api/old/${name}` }, ...more });
const optionsOf = (options) => readUpstream({ value: (name) => options[name] });
const scratch = scratchFolder();
const schemas = writeSchemas(join(scratch, 'sound'), { 'pages/Old/Page.json': old('list') });

test('an endpoint that nothing answers is a warning, unless there is a back end', () => {
  expect(loadSchemas({ schemas }).check()).toMatchObject([
    { severity: 'warning', pointer: '/endpoint/path', message: expect.stringContaining('--upstream') },
  ]);
  expect(loadSchemas({ schemas, upstream: optionsOf({ upstream: 'http://old.example' }) }).check()).toEqual(
    [],
  );
});

test("with no back end, a page may still read another's address", () => {
  const page = old('', { endpoint: { path: '/javaApi/newSamr/GetSyslogs' } });
  expect(map(schemasWith({ 'pages/Old/Page.json': page }).check(), 'severity')).toEqual(['warning']);
});

test('what a back end cannot answer, and a mask that would mask nothing, are errors', () => {
  const masked = { barcode: { personal: 'secret' } };
  const pages = {
    Clash: [old('', { endpoint: { path: '/javaApi/newSamr/GetSyslogs' } }), /is also read by/],
    Picture: [old('a', { columns: { photo: { type: 'file' } } }), /cannot be of type file/],
    Offer: [
      old('b', { rowActions: { open: { link: '/a', when: { barcode: '1' } } } }),
      /A condition on rows/,
    ],
    Copy: [old('c', { columns: { a: {}, b: { field: 'a', personal: 'name' } } }), /value of its own/],
    Plugin: [old('', { endpoint: { path: '/api/sunshine' }, columns: masked }), /--upstream answers/],
    Source: [listPage({ columns: masked }), /comes from the field/],
    Method: [listPage({ endpoint: { method: 'POST' } }), /--upstream answers/],
  };
  const files = Object.fromEntries(map(pages, ([page], name) => [`pages/Old/${name}.json`, page]));
  const folder = writeSchemas(join(scratch, 'wrong'), files);
  const errors = loadSchemas({ schemas: folder, upstream: optionsOf({ upstream: 'http://old.example' }) })
    .check()
    .filter(({ severity }) => severity === 'error')
    .map(({ file, message }) => `${file} ${message}`);
  for (const [name, [, message]] of Object.entries(pages))
    expect(
      errors.find((error) => error.includes(`Old/${name}.json`)),
      name,
    ).toMatch(message);
});

test('--upstream takes a plain address, which may have a path', () => {
  expect(optionsOf({})).toBeUndefined();
  expect(optionsOf({ upstream: 'https://old.example/gas/', 'upstream-timeout': '5' })).toMatchObject({
    url: 'https://old.example/gas',
    seconds: 5,
  });
  for (const upstream of [
    '',
    'old.example:80',
    'ftp://old.example',
    'http://a:b@old.example',
    'http://old.example?a',
  ])
    expect(() => optionsOf({ upstream }), upstream).toThrow('--upstream takes an http');
  expect(() => optionsOf({ 'upstream-timeout': '0' })).toThrow('at least 1 second');
});
