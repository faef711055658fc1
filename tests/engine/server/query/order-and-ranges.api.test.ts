import fc from 'fast-check';
import { map, uniq } from 'lodash-es';
import { beforeAll, expect, test } from 'vitest';
import { compareText, TEXT_COLLATION } from '../../../../engine/schema/text-order.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, useCity } from '../../../support/city.ts';

const city = useCity({
  schemas: {
    'entities/vendor.json': { dropdowns: { all: { sort: { field: 'vendorName' } } } },
    'pages/GasCylinder/ByVendor.json': {
      kind: 'report',
      title: '制造单位',
      source: {
        entity: 'cylinder',
        groupBy: ['vendorName'],
        measures: { total: { title: '气瓶数', count: '*' } },
      },
      columns: { vendorName: {}, total: {} },
    },
  },
});

/** By bytes these would be 张, 晟, 王, 重, 鑫, 阿. */
const BY_PINYIN = ['阿里', '晟达', '重庆', '王记', '鑫源', '张氏'];

beforeAll(async () => {
  for (const [index, name] of BY_PINYIN.toReversed().entries())
    await city.sql('update vendor set vendor_name = $1 where id = $2', name, index + 1);
});

test('a list, its export, a report and a dropdown sort names by pinyin', async () => {
  const sort = { SortField: 'vendorName', CountPerPage: 500 };
  const names = (rows) => uniq(map(rows, 'vendorName')).filter((name) => BY_PINYIN.includes(name));
  expect(names((await city.get('city', LIST, sort)).list)).toEqual(BY_PINYIN);
  expect(names((await city.get('city', LIST, { ...sort, SortOrder: 'desc' })).list)).toEqual(
    BY_PINYIN.toReversed(),
  );
  const cells = cellsOf(await city.get('city', LIST, { SortField: 'vendorName', isExport: true }));
  expect(uniq(cells.flat().filter((cell) => BY_PINYIN.includes(cell)))).toEqual(BY_PINYIN);
  expect(names((await city.get('admin', '/api/data/GasCylinder/ByVendor')).list)).toEqual(BY_PINYIN);
  const options = await city.get(
    'city',
    (await city.get('city', '/api/pages/GasCylinder/CylinderList')).filters.find(
      ({ name }) => name === 'VendorId',
    ).dropdown.url,
  );
  expect(options.flatMap(Object.values).filter((name) => BY_PINYIN.includes(name))).toEqual(BY_PINYIN);
});

test('the database and the program agree on the order of any names', async () => {
  const letters = [...'张王李赵阿鑫昊晟翟曾单重庆沈阳长厦门京津aAbZ019 -（(·'];
  const name = fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 4 });
  const names = uniq(fc.sample(name, { seed: 1, numRuns: 3000 }));
  const sorted = await city.sql(
    `select name from unnest($1::text[]) name order by name collate ${TEXT_COLLATION}`,
    names,
  );
  expect(map(sorted, 'name')).toEqual(
    names.toSorted((a, b) => compareText(a, b) || Buffer.compare(Buffer.from(a), Buffer.from(b))),
  );
});

test('every range of every page refuses to be reversed, and says so', { tags: ['sweep'] }, async () => {
  const refused = [];
  for (const { id } of await city.get('admin', '/api/pages')) {
    const { url, filters = [] } = await city.get('admin', `/api/pages/${id}`);
    for (const { type, params, title } of filters.filter(({ op }) => op === 'range')) {
      const [low, high] = ['integer', 'decimal'].includes(type) ? [9, 10] : ['2026-02-28', '2026-03-01'];
      const { status, body } = await city.call(
        'admin',
        `${url}${url.includes('?') ? '&' : '?'}${params[0]}=${high}&${params[1]}=${low}`,
      );
      expect([id, status, body.Message]).toEqual([id, 400, expect.stringMatching(`不能晚于|不能大于`)]);
      refused.push(title);
    }
  }
  expect(refused.length).toBeGreaterThan(100);
});

test.each([
  [{ From: '2026-03-15', To: '2026-03' }, 200],
  [{ From: '2026-03-15', To: '2026-03-15' }, 200],
  [{ From: '2026-03-15 08:00:00', To: '2026-03-15 08:00:00' }, 200],
  [{ From: '2026-03-15 08:00:01', To: '2026-03-15 08:00:00' }, 400],
  [{ From: '2026-03', To: '2026-02-28', isExport: true }, 400],
  [{ VolumeBottom: 9, VolumeTop: 10 }, 200],
])('the range %o is answered with %i', async (params, status) => {
  expect((await city.call('city', LIST, { json: params })).status).toBe(status);
});
