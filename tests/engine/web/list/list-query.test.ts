import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  changeFilter,
  fromSearchParams,
  initialQuery,
  reduceListQuery,
  toSearchParams,
} from '../../../../engine/web/list/list-query.ts';

const filter = (name, more) => ({ name, params: [name], place: 'bar', dependsOn: [], ...more });
const page = {
  filters: [filter('Text'), filter('Status', { default: 0 }), filter('Unit', { dependsOn: ['Status'] })],
  columns: [{ name: 'size', sortable: true }, { name: 'note' }],
  pageSize: 20,
  requireFilter: false,
};
const onPageFive = { ...initialQuery(page), pageIndex: 5 };

test.each([
  { type: 'search', filters: { Text: ['a'] } },
  { type: 'sort', sort: { field: 'size', order: 'desc' } },
  { type: 'paginate', pageIndex: 5, pageSize: 50 },
  { type: 'reset' },
])('a $type that changes the rows goes back to the first page', (event) => {
  expect(reduceListQuery(page, onPageFive, event).pageIndex).toBe(1);
});

test('a fresh page has an empty address, and a cleared default stays cleared', () => {
  expect(toSearchParams(page, initialQuery(page)).toString()).toBe('');
  const cleared = toSearchParams(page, reduceListQuery(page, onPageFive, { type: 'search', filters: {} }));
  expect([cleared.toString(), fromSearchParams(page, cleared).filters]).toEqual(['Status=', {}]);
});

test('what the page does not know is dropped from an address', () => {
  expect(
    fromSearchParams(page, new URLSearchParams('Gone=1&SortField=note&PageIndex=-3&CountPerPage=9999')),
  ).toEqual(initialQuery(page));
});

test('changing a filter clears those that depend on it', () => {
  expect(changeFilter(page.filters, { Text: ['a'], Unit: ['7'] }, 'Status', ['2'])).toEqual({
    Text: ['a'],
    Status: ['2'],
  });
});

test('any query that events can reach survives the address', () => {
  const values = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 2 });
  const event = fc.oneof(
    fc.record({
      type: fc.constant('search'),
      filters: fc.record({ Text: values, Status: values }, { requiredKeys: [], noNullPrototype: true }),
    }),
    fc.record({
      type: fc.constant('sort'),
      sort: fc.constantFrom(undefined, { field: 'size', order: 'asc' }, { field: 'size', order: 'desc' }),
    }),
    fc.record({
      type: fc.constant('paginate'),
      pageIndex: fc.integer({ min: 1, max: 99 }),
      pageSize: fc.constantFrom(20, 500),
    }),
    fc.constant({ type: 'reset' }),
  );
  fc.assert(
    fc.property(fc.array(event), (events) => {
      const query = events.reduce((last, next) => reduceListQuery(page, last, next), initialQuery(page));
      expect(fromSearchParams(page, new URLSearchParams(toSearchParams(page, query).toString()))).toEqual(
        query,
      );
    }),
    { seed: 1 },
  );
});
