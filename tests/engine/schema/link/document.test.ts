import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';
import { CORE_ONLY } from '../../../support/branch-schemas.ts';
import { DOCUMENT_FILES } from '../../../support/document-project.ts';
import { loadSchemas } from '../../../support/registry.ts';

const [ORDER, PAGE] = ['entities/order.json', 'pages/Sales/Orders.json'];

function errorsWith(patch) {
  const files = map(mergePatch(DOCUMENT_FILES, patch), (json, place) => ({
    place,
    file: place,
    text: JSON.stringify(json),
  }));
  return loadSchemas({ project: CORE_ONLY }, files)
    .check()
    .filter(({ severity }) => severity === 'error')
    .map(({ file, pointer, message }) => `${file}#${pointer}: ${message}`);
}

test('each mistake in a document is reported once, where it is written', () => {
  const manyColumns = Object.fromEntries([...'abcdefghijklm'].map((name) => [name, { field: 'item' }]));
  const mistakes = {
    typo: [{ text: 'Hello {numbr}' }, '/text', 'Did you mean "number"?'],
    two: [{ text: 'a', heading: 'b' }, '', 'Give exactly one of'],
    misplaced: [{ text: 'a', level: 1 }, '/level', 'Only a block with "heading"'],
    several: [{ fields: { lines: {} } }, '/fields/lines', 'has several values'],
    file: [{ totals: { signature: {} } }, '/totals/signature', 'is a file'],
    secret: [{ qr: '{pin}' }, '/qr', 'is a secret'],
    notMany: [{ lines: 'number', columns: {} }, '/lines', 'not of type many'],
    noColumns: [{ lines: 'lines' }, '', '"columns" is missing'],
    tooWide: [{ lines: 'lines', columns: manyColumns }, '/columns', 'room for 12 columns'],
    picture: [
      { signatures: { a: { title: 'A', picture: 'number' } } },
      '/signatures/a/picture',
      'of type file',
    ],
    when: [{ text: 'a', when: { stat: 'open' } }, '/when/stat', 'Did you mean "state"?'],
  };
  const blocks = Object.fromEntries(map(mistakes, ([block], name) => [name, block]));
  const errors = errorsWith({
    [ORDER]: {
      fields: { pin: { title: 'PIN', type: 'code', personal: 'secret' } },
      documents: { note: { blocks }, other: { title: 'Other', issuedOn: ['delivr'], blocks: {} } },
    },
    [PAGE]: {
      rowActions: { a: { document: 'not' }, b: { document: 'note', bulk: true }, c: { document: 'other' } },
    },
  });

  const expected = [
    ...map(mistakes, ([, pointer, message], name) => [
      `${ORDER}#/documents/note/blocks/${name}${pointer}`,
      message,
    ]),
    [`${ORDER}#/documents/other/issuedOn/0`, 'Did you mean "deliver"?'],
    [`${PAGE}#/rowActions/a/document`, 'Did you mean "note"?'],
    [`${PAGE}#/rowActions/b/bulk`, 'can run in bulk'],
  ];
  for (const [place, message] of expected)
    expect(
      errors.find((error) => error.startsWith(`${place}: `)),
      place,
    ).toContain(message);
  expect(errors).toHaveLength(expected.length);
});
