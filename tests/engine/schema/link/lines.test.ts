import { map, times } from 'lodash-es';
import { expect, test } from 'vitest';
import { scopeOf } from '../../../../engine/schema/access.ts';
import { pathsTestedBy } from '../../../../engine/schema/conditions.ts';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';
import { ALWAYS, NEVER } from '../../../../engine/schema/model.ts';
import { stepViews } from '../../../../engine/schema/view/form-layout.ts';
import { searchableWhere } from '../../../../engine/schema/withheld.ts';
import { CORE_ONLY } from '../../../support/branch-schemas.ts';
import { loadSchemas } from '../../../support/registry.ts';
import { ORDERS, SALES_SCHEMAS } from '../../../support/sales-project.ts';

const [ORDER, LINE, PAGE] = ['entities/order.json', 'entities/orderLine.json', `pages/${ORDERS}.json`];
const CLERK = { kind: 'shop', role: 'clerk', reach: { equals: 1 } };

function salesWith(patch) {
  const drafts = map(mergePatch(SALES_SCHEMAS, patch), (json, place) => ({
    place,
    file: place,
    text: JSON.stringify(json),
  }));
  return loadSchemas({ project: CORE_ONLY }, drafts);
}
const withForm = (fields) => ({
  [PAGE]: { actions: { add: { create: { fields: { customer: {}, shopId: {}, ...fields } } } } },
});
const addAction = (patch) => salesWith(patch).catalog().pages.get(ORDERS).actions[0];
const FORM = `${PAGE}#/actions/add/create/fields`;

test.each([
  [{ [ORDER]: { fields: { note: { owned: true } } } }, `${ORDER}#/fields/note/owned`, 'type many'],
  [
    { [ORDER]: { fields: { more: SALES_SCHEMAS[ORDER].fields.lines } } },
    `${ORDER}#/fields/more/owned`,
    'already',
  ],
  [{ [ORDER]: { fields: { lines: { owned: null } } } }, `${ORDER}#/forms/steps/lines`, 'Mark it as "owned"'],
  [{ [ORDER]: { scope: null } }, `${ORDER}#`, '"scope" is missing'],
  [withForm({ lines: { fields: { quantity: {} } } }), `${FORM}/lines/fields`, 'needs "productId"'],
  [
    withForm({ lines: { fields: { productId: {}, orderId: {} } } }),
    `${FORM}/lines/fields/orderId`,
    'from its parent',
  ],
  [withForm({ lines: { scan: 'prodctId' } }), `${FORM}/lines/scan`, 'Did you mean "productId"?'],
  [withForm({ note: { scan: 'note' } }), `${FORM}/note/scan`, 'not an owned many'],
  [withForm({ total: { required: true } }), `${FORM}/total/required`, 'only shown'],
  [{ [PAGE]: { rowActions: { edit: { bulk: true } } } }, `${PAGE}#/rowActions/edit/bulk`, 'one row'],
])('check reports mistake %#', (patch, place, text) => {
  const problems = salesWith(patch)
    .check()
    .map(({ file, pointer, message }) => [`${file}#${pointer}`, message]);
  expect(problems).toContainEqual([place, expect.stringContaining(text)]);
});

test('"all" in the scope of lines is no more than their parent gives, and a hidden many hides them', () => {
  const scopeWith = (patch) => scopeOf(salesWith(patch).catalog().entities.get('orderLine'), CLERK);
  const [inherited] = scopeWith({ [LINE]: { scope: { signedIn: 'all' } } }).of;
  expect(map(inherited.path, 'name')).toEqual(['orderId', 'shopId']);
  expect(scopeWith({ [ORDER]: { fields: { lines: { visibleTo: ['manager'] } } } })).toBe(NEVER);
});

test('lines are withheld with their whole parent, and not with its fields', () => {
  const outside = { shop: 'shopId' };
  const withheld = { sent: { when: { state: 'sent' }, outside }, notes: { fields: ['note'], outside } };
  const line = salesWith({ [ORDER]: { withheld } })
    .catalog()
    .entities.get('orderLine');
  const paths = pathsTestedBy(searchableWhere(CLERK, line, ALWAYS));
  expect(paths.map((path) => map(path, 'name').join('.'))).toEqual(['orderId.state', 'orderId.shopId']);
});

test('a form that names no formula shows those that follow from it', () => {
  const { layout, tables } = addAction(withForm({ lines: { fields: { productId: {}, price: {} } } }));
  expect(map(layout, 'field.name')).toEqual(['customer', 'shopId', 'lines', 'total']);
  expect(map(tables[0].layout, 'field.name')).toEqual(['productId', 'price', 'amount']);
  expect(map(addAction(withForm({})).layout, 'field.name')).toEqual(['customer', 'shopId']);
});

test.each([
  [18, ['基本信息']],
  [19, ['基本信息', 'More']],
])('a form with %i more inputs in a section has the steps %j', (count, titles) => {
  const extras = (specOf) => Object.fromEntries(times(count, (index) => [`extra${index}`, specOf(index)]));
  const action = addAction({
    [ORDER]: { fields: extras(() => ({ title: 'Extra', type: 'text' })) },
    ...withForm(extras((index) => (index === 0 ? { section: 'More' } : {}))),
  });
  expect(map(stepViews(action, { caller: CLERK, t: String }), 'title')).toEqual(titles);
});
