import { range } from 'lodash-es';
import { expect, test } from 'vitest';
import { selectOperations } from '../../../../engine/web/openapi/select-operations.ts';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const operation = (tag, summary, schema) => ({
  operationId: summary,
  tags: [tag],
  summary,
  responses: { schema },
});
const whole = {
  tags: [{ name: 'Loans' }, { name: 'Bulk' }],
  paths: {
    '/api/loans': {
      get: operation('Loans', 'List loans', ref('Loan')),
      post: operation('Bulk', 'Add', ref('Form')),
    },
    ...Object.fromEntries(range(105).map((n) => [`/api/bulk/${n}`, { get: operation('Bulk', 'Read', {}) }])),
  },
  components: {
    responses: { badRequest: ref('Error') },
    schemas: { Loan: { items: ref('Book.v2') }, 'Book.v2': { items: ref('Loan') }, Form: {}, Error: {} },
  },
};

test('a group keeps its operations, and only the schemas that they and the shared components reach', () => {
  const { document } = selectOperations(whole, { tag: 'Loans' });
  expect([document.tags, document.paths, Object.keys(document.components.schemas).sort()]).toEqual([
    [{ name: 'Loans' }],
    { '/api/loans': { get: whole.paths['/api/loans'].get } },
    ['Book.v2', 'Error', 'Loan'],
  ]);
});

test('a search needs all its words in any group, and counts the matches that it leaves out', () => {
  const { document } = selectOperations(whole, { tag: 'Loans', search: ' POST  loans' });
  expect(document.paths).toEqual({ '/api/loans': { post: whole.paths['/api/loans'].post } });
  expect(selectOperations(whole, { search: 'read' }).omittedCount).toBe(5);
  expect(selectOperations(whole, { tag: 'Bulk' }).omittedCount).toBe(0);
});
