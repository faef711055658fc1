import { map } from 'lodash-es';
import { beforeAll, expect, test } from 'vitest';
import { LIST, useCity } from '../../support/city.ts';
import { csv, line } from '../../support/ledger.ts';

const city = useCity();

const cylinder = async (barcode) =>
  (await city.get('city', LIST, { Barcode: barcode, ExtraFields: 'barcode' })).list[0];
const limitOf = async (barcode) =>
  (await city.sql('select fill_limit from cylinder where barcode = $1', barcode))[0].fill_limit;

beforeAll(() =>
  city.upload(
    'station',
    csv([
      line('FOLLOWS', { 下次检验日期: '' }),
      line('EARLY', { 下次检验日期: '2026-09' }),
      line('LATE', { 下次检验日期: '2027-12' }),
    ]),
  ),
);

test('a corrected interval and service life redate the archive; a date that was given never moves later', async () => {
  const { id } = await city.row('admin', 'Setting/CylinderTypes', { typeName: '液化石油气钢瓶' });
  const datesWith = async (rule) => {
    await city.act('admin', 'Setting/CylinderTypes', 'edit', { id, ...rule });
    const found = await Promise.all(['FOLLOWS', 'EARLY', 'LATE'].map(cylinder));
    return [map(found, 'nextInspectionDate'), found[0].scrapDate];
  };
  expect(await datesWith({ inspectionYears: 5, serviceYears: 10 })).toEqual([
    ['2029-03', '2026-09', '2027-12'],
    '2034-03',
  ]);
  expect(await datesWith({ inspectionYears: 3, serviceYears: 6 })).toEqual([
    ['2027-03', '2026-09', '2027-03'],
    '2030-03',
  ]);
  expect((await city.act('admin', 'Setting/CylinderTypes', 'edit', { id, inspectionYears: 30 })).status).toBe(
    400,
  );
});

test('a corrected fill limit reaches its cylinders, and a slipped decimal point is refused', async () => {
  const { id } = await city.row('admin', 'Setting/Specs', { name: 'YSP35.5' });
  expect((await city.act('admin', 'Setting/Specs', 'edit', { id, fillLimit: 149 })).body.Message).toBe(
    '最大充装量：35.5 L 的气瓶装不下这么多，请检查小数点',
  );
  await city.act('admin', 'Setting/Specs', 'edit', { id, fillLimit: 14.5 });
  expect(await limitOf('FOLLOWS')).toBe(14.5);
  await city.act('admin', 'Setting/Specs', 'delete', { id });
  expect(await limitOf('FOLLOWS')).toBe(null);
});

test('a manufacturer or a medium that is in use cannot be deleted', async () => {
  for (const page of ['Setting/Vendors', 'Setting/Mediums'])
    expect((await city.act('admin', page, 'delete', { id: 1 })).status).toBe(409);
});
