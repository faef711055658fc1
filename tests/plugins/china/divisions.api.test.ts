/** Divisions that do not fit the usual three levels: no row drops out of a list or a total. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { find, map, noop, sumBy } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { selectRecords } from '../../../engine/server/records.ts';
import { LIST, scratchFolder, useCity, useCopy } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const REGIONS = 'Setting/Region';
const SUMMARY = '/api/samr/Summary';

async function cylinderIn(divisionCode) {
  const { id: stationId } = await office.done('admin', 'GasCylinder/FillingStationList', 'add', {
    stationCode: `IN${divisionCode}`,
    name: `站${divisionCode}`,
    divisionCode,
  });
  return { stationId, ...(await office.cylinder({}, 'admin', { stationId })) };
}

const byDivision = (DivisionCode) => city.get('admin', `${SUMMARY}/jsc_QueryByDivision`, { DivisionCode });

test('a district without a bureau is under the city’s in lists, dropdowns and reports', async () => {
  await office.done('admin', REGIONS, 'add', { divisionCode: '110171', divisionName: '开发区' });
  const { barcode, stationId } = await cylinderIn('110171');
  const under = async (code) => ({ RegulatorId: await city.idOf('regulator', 'division_code', code) });
  const [whole, other] = [await under('110100'), await under('110105')];
  expect((await city.get('city', LIST, { ...whole, Barcode: barcode })).totalCount).toBe(1);
  expect((await city.get('city', LIST, { ...other, Barcode: barcode })).totalCount).toBe(0);
  expect((await city.get('city', LIST, whole)).totalCount).toBe((await city.get('city', LIST)).totalCount);
  expect(map(await city.get('city', '/api/samr/DropDown/fillingstation', whole), 'id')).toContain(stationId);
  expect(await city.row('city', 'Register/AuditStatistics', { divisionName: '开发区' }, whole)).toMatchObject(
    {
      total: 1,
    },
  );
  expect(
    (await office.archive({ id: await city.idOf('cylinder', 'barcode', barcode) })).auditRegulatorName,
  ).toContain('市场监督');
});

test('what is filed under a city’s own code has a row, so that the divisions add up', async () => {
  await cylinderIn('110100');
  const rows = await byDivision('110100');
  expect(rows.at(-1)).toMatchObject({
    divisionCode: '110100',
    divisionName: '北京市本级',
    registerdCylinderCount: 1,
  });
  for (const [name, total] of Object.entries(await city.get('city', `${SUMMARY}/Summary`)))
    expect([name, sumBy(rows, name)]).toEqual([name, total]);
  const { url } = await city.get('city', '/api/pages/Regulatory/RiskMap');
  const { survey } = await city.get('city', url);
  for (const [name, count] of Object.entries(survey.whole.counts))
    expect([name, sumBy(survey.regions, `counts.${name}`)]).toEqual([name, count]);
});

test('Chongqing’s districts and counties stand side by side, on its map too', async () => {
  await office.done('admin', REGIONS, 'add', { divisionCode: '500000' });
  await cylinderIn('500229');
  const rows = await byDivision('500000');
  expect(map(rows, 'divisionCode')).toEqual(expect.arrayContaining(['500101', '500157', '500229']));
  expect(find(rows, { divisionCode: '500229' }).registerdCylinderCount).toBe(1);
  expect((await city.get('admin', '/cityres/500200/setting.json')).divisions).toHaveLength(rows.length);
});

test('a level that is taken out stays out when a district is added', async () => {
  await office.done('admin', REGIONS, 'add', { divisionCode: '429000' });
  await office.done('admin', REGIONS, 'dissolve', {
    id: await city.idOf('division', 'division_code', '429000'),
  });
  expect(await office.refused('admin', REGIONS, 'add', { divisionCode: '429099' })).toMatch(
    /^400.*请填写名称/,
  );
  await office.done('admin', REGIONS, 'add', { divisionCode: '429099', divisionName: '新县' });
  const codes = map(await byDivision('420000'), 'divisionCode');
  expect(codes).toEqual(expect.arrayContaining(['420100', '429004', '429099']));
  expect(codes).not.toContain('429000');
  const used = await city.idOf('division', 'division_code', '110100');
  expect(await office.refused('admin', REGIONS, 'dissolve', { id: used })).toMatch(/^409/);
});

test('a station moves to another district with its cylinders, so that its old one can be deleted', async () => {
  const { id } = await office.done('admin', REGIONS, 'add', { divisionCode: '110172', divisionName: '旧区' });
  const { stationId, barcode } = await cylinderIn('110172');
  const move = ['GasCylinder/FillingStationList', 'move'];
  expect(await office.refused('admin', REGIONS, 'delete', { id })).toMatch(/^409/);
  await office.done('city', ...move, { id: stationId, divisionCode: '110105' });
  expect((await city.get('district', LIST, { Barcode: barcode })).totalCount).toBe(1);
  expect(await office.refused('district', ...move, { id: stationId, divisionCode: '110108' })).toMatch(
    /^40[34]/,
  );
  await office.done('admin', REGIONS, 'delete', { id });
});

test.each(['lock_rule', 'filling_limit', 'vehicle_pass'])(
  "a station's rows in %s move with it",
  async (table) => {
    const [{ id, type }] = await city.sql(
      `select station.id, station_type as type from ${table} join station on station.id = station_id where station.division_code <> '110108'`,
    );
    const group = ['GasCylinder', 'IndustryCylinder', 'VehicleCylinder'][type - 1];
    await office.done('city', `${group}/FillingStationList`, 'move', { id, divisionCode: '110108' });
    expect(await city.sql(`select distinct division_code from ${table} where station_id = $1`, id)).toEqual([
      { division_code: '110108' },
    ]);
  },
);

describe('init', () => {
  const copy = useCopy(noop);
  const file = join(scratchFolder(), 'divisions.csv');

  test('asks for the name of an unlisted code, and takes corrections from a file', async () => {
    expect(qiping(copy, 'init', '--region', '500199').stderr).toContain('--name');
    writeFileSync(file, '代码,名称\n500199,新区\n500105,\n500101,万州\n');
    expect(qiping(copy, 'init', '--region', '500100', '--divisions', file).stdout).toContain(
      'the region is 500000',
    );
    const rows = await withRuntime(copy, ({ database }) => selectRecords(database.sql, 'division'));
    const { id } = find(rows, { divisionCode: '500000' });
    const names = map(
      rows.filter(({ parentId }) => parentId === id),
      'divisionName',
    );
    expect(names).toEqual(expect.arrayContaining(['新区', '万州', '两江新区', '城口县']));
    expect(names).not.toContain('江北区');
  });
});
