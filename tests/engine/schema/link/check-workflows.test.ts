/** What `check` says of mistakes in the vocabulary of workflows. */
import { expect, test } from 'vitest';
import { listPage, schemasWith } from '../../../support/schemas.ts';

const create = (spec) => ({ create: { entity: 'transfer', form: 'apply', ...spec } });

const messagesOf = (files, wanted = 'error') =>
  schemasWith(files)
    .check()
    .filter(({ severity }) => severity === wanted)
    .map(({ file, pointer, message }) => `${file.replace('custom/', '')}#${pointer}: ${message}`);

test('a page with mistakes gets one error for each, at its place', () => {
  const cases = [
    [
      { waiting: { aprove: {} }, rowActions: { approve: { transition: 'approve' } } },
      '/waiting/aprove: Unknown row action "aprove". Did you mean "approve"?',
    ],
    [
      { rowActions: { a: create({ carry: { barcode: 'barcode' } }) } },
      '/rowActions/a/create/carry/barcode: Unknown input "barcode"',
    ],
    [{ actions: { a: create({ each: 'reason' }) } }, '/actions/a/create/each: Only a code'],
    [{ rowActions: { a: create({}) } }, '/rowActions/a: Give exactly one of'],
    [
      { rowActions: { a: { update: { entity: 'transfer' } } } },
      '/rowActions/a/update: Only a create has "entity"',
    ],
    [
      { actions: { a: { ...create({}), for: ['staton'] } } },
      '/actions/a/for/0: Unknown kind of caller or role "staton"',
    ],
    [
      { source: { entity: 'cylinder', where: { volume: { isCaller: true } } } },
      '/source/where/volume/isCaller: "isCaller" takes a field that holds a login',
    ],
    [
      { rowActions: { a: { update: { path: '/api/samr/Apply/Audit', set: { blackList: true } } } } },
      '/rowActions/a/update/path: POST /api/samr/apply/audit does something else',
    ],
  ];
  const files = Object.fromEntries(
    cases.map(([more], index) => [`pages/Test/P${index}.json`, listPage(more)]),
  );
  expect(messagesOf(files)).toEqual(
    cases.map(([, message], index) => expect.stringContaining(`pages/Test/P${index}.json#${message}`)),
  );
});

test('so does an entity, and a trait for those that extend it', () => {
  const files = {
    'entities/vendor.json': {
      fields: {
        seal: { check: 'plat' },
        n: { title: 'N', count: 'seal' },
        licenceNo: { fixed: 'never' },
      },
    },
    'entities/cylinder.json': {
      detail: { tabs: { history: { timeline: { filled: { time: 'balance' } } } } },
      lifecycles: { approval: { transitions: { stop: { title: 'S', from: [1], to: 0, by: {} } } } },
    },
    'traits/revocable.json': { lifecycle: { transitions: { revoke: { notBy: ['nobody'] } } } },
  };
  expect(messagesOf(files)).toEqual(
    expect.arrayContaining(
      [
        'entities/vendor.json#/fields/seal/check: Unknown check "plat". Did you mean "plate"?',
        'entities/vendor.json#/fields/n/count: "count" takes a field of type many',
        'entities/vendor.json#/fields/licenceNo/fixed: Unknown rule of vendor "never"',
        'entities/cylinder.json#/detail/tabs/history/timeline/filled/time: An event is placed by an instant or a day',
        'entities/cylinder.json#/lifecycles/approval/transitions/stop: Another lifecycle has "stop" too',
        'traits/revocable.json#/lifecycle/transitions/revoke/notBy: Unknown field of policy "nobody"',
      ].map((message) => expect.stringContaining(message)),
    ),
  );
});

test('an example that does not fit is a warning, also where a patch has outdated it', () => {
  const cases = [
    [
      { actions: { a: create({ examples: { reasons: 'Sold' } }) } },
      '/actions/a/create/examples/reasons: Unknown input "reasons". Did you mean "reason"?',
    ],
    [
      { actions: { a: create({ examples: { receiverId: 'S0002' } }) } },
      '/actions/a/create/examples/receiverId: The value does not fit "receiverId"',
    ],
    [
      { actions: { a: create({ examples: { reason: { entity: 'station', field: 'nam' } } }) } },
      '/actions/a/create/examples/reason/field: Unknown field of station "nam"',
    ],
  ];
  const files = {
    ...Object.fromEntries(cases.map(([more], index) => [`pages/Test/P${index}.json`, listPage(more)])),
    'entities/vendor.json': { fields: { vendorName: { example: { field: 'vendorName', where: {} } } } },
    'entities/policy.json': { fields: { months: { max: 6, default: 6 } } },
  };
  const expected = [
    ...cases.map(([, message]) => message),
    '/vendorName/example/where: "where" chooses among',
    '/months/example: "months" takes values from 1 to 6',
  ];
  expect(messagesOf(files, 'warning')).toEqual(
    expect.arrayContaining(expected.map((message) => expect.stringContaining(message))),
  );
  expect(messagesOf(files)).toEqual([]);
});
