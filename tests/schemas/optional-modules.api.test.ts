/** A city without insurance, vessels, supervision and delivery. tests/schemas/optional-modules.long.test.ts smokes each case. */
import { intersection, map } from 'lodash-es';
import { expect, test } from 'vitest';
import { withRuntime } from '../../app/commands/command.ts';
import { describeAccounts } from '../../app/demo/accounts.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { loadRegistry } from '../../app/plugins.ts';
import { LIST, useCity } from '../support/city.ts';
import { OPTIONAL_MODULES, platformWithout } from '../support/modules.ts';
import { useScales } from '../support/filling-records.ts';

const project = platformWithout(...OPTIONAL_MODULES);
const city = useCity({
  project,
  parts: () => loadRegistry([], { project }),
  fill: (copy) =>
    withRuntime({ ...copy, project }, (runtime) => fillDemo(runtime, { cylinders: 12, fillings: 12 })),
});
const scales = useScales(city);

const LEFT_OUT =
  /insur|polic(y|ies)|coverage|vessel|complaint|deposit|feedback|monitor|sunshine|risk|supervise|supervision_?check|self_?inspection|annual_?audit|checklist|laws|aiwarning|^warning|^problem|courier|household|hand_?over|delivery_?(order|customer|line|point)/i;
const mentions = (names) => names.filter((name) => LEFT_OUT.test(name));

async function post(login, page, action, body) {
  const reply = await city.act(login, page, action, body);
  expect(reply).toMatchObject({ status: 200 });
  return reply.body;
}

test('the schemas have no error and no warning', () => {
  expect(city.runtime.schemas.check()).toEqual([]);
});

test('no table, column, route, job, page, card or account of the four modules is left', async () => {
  const { schemas, registry } = city.runtime;
  const columns = await city.sql(
    `select table_name || '.' || column_name as name from information_schema.columns where table_schema in ('public', 'qiping')`,
  );
  const { paths } = await city.get('admin', '/api/openapi.json');
  const cards = [...schemas.catalog().dashboards.values()].flatMap(({ links, panels }) => [
    ...map(links, 'to'),
    ...map(panels, 'name'),
  ]);
  expect(cards).toContain('/DashboardBig');
  expect(
    mentions([
      ...map(columns, 'name'),
      ...Object.keys(paths),
      ...map(registry.routes, 'path'),
      ...registry.jobs.keys(),
      ...map(await city.get('admin', '/api/pages'), 'id'),
      ...cards,
    ]),
  ).toEqual([]);
  expect(
    intersection((await describeAccounts(city.runtime)).split(/\s+/), ['city', 'insurer', 'bank']),
  ).toEqual(['city']);
});

test('an overdue cylinder gets no permit, and its phone page warns without insurance or complaints', async () => {
  const barcode = await scales.register({ 制造年月: '2012-01' });
  expect(await scales.refusal(barcode)).toEqual(['scrapped']);
  const { status, body } = await city.call(null, `/q/${barcode}`);
  expect(status).toBe(200);
  expect(String(body)).toContain('请勿使用');
  expect(String(body)).not.toMatch(/保险|投诉/);
});

test('a cylinder is transferred, and a station and a user unit move', async () => {
  const [cylinderBarcode, receiverId] = [
    await scales.register(),
    await city.idOf('station', 'station_code', 'S0002'),
  ];
  const { id } = await post('station', 'Register/Transfer', 'add', {
    cylinderBarcode,
    receiverId,
    reason: '客户转站',
  });
  await post('station2', 'Register/Transfer', 'receive', { id });
  await post('city', 'Register/Transfer', 'approve', { id });
  await post('city', 'GasCylinder/FillingStationList', 'move', { id: receiverId, divisionCode: '110105' });
  expect((await city.get('district', LIST, { Barcode: cylinderBarcode })).totalCount).toBe(1);

  const [{ unit }] = await city.sql('select max(department_id) as unit from cylinder');
  await post('city', 'VehicleCylinder/VcUserUnits', 'edit', { id: unit, divisionCode: '110119' });
  expect(
    await city.sql('select distinct division_code from cylinder where department_id = $1', unit),
  ).toEqual([{ division_code: '110119' }]);
});

test('the cockpit has its figures', async () => {
  expect((await city.get('wall', '/api/samr/Summary/Summary')).fillingStationCount).toBe(36);
});
