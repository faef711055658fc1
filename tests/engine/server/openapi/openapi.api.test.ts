import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { difference, find, map, memoize, uniq } from 'lodash-es';
import { expect, test } from 'vitest';
import { operatorContext } from '../../../../app/install.ts';
import { createStationToken } from '../../../../plugins/filling/server/station-tokens.ts';
import { OLD_PAGES, useBackEnd, VALVES } from '../../../support/back-end.ts';
import { LIST, PUBLIC_LIST, sample, useCity } from '../../../support/city.ts';
import { readAll } from '../../../support/openapi-conformance.ts';
import { contractOf } from '../../../support/openapi.ts';
import { LARGE_CYLINDERS } from '../../../support/schemas.ts';

const backEnd = useBackEnd();
const city = useCity({
  schemas: { ...OLD_PAGES, 'regions/420100/pages/GasCylinder/Large.json': LARGE_CYLINDERS },
  upstream: backEnd.upstream,
});

const apiOf = memoize((login) => city.get(login, '/api/openapi.json'));
const contract = memoize(async (login) => contractOf(await apiOf(login)));
const pagesIn = ({ paths }) => uniq(Object.values(paths).flatMap(({ get }) => map(get?.['x-pages'], 'id')));

async function parametersAt(login, method, path) {
  return (await contract(login)).parametersOf((await apiOf(login)).paths[path][method]);
}

test('the document is valid OpenAPI 3.1, with valid schemas, sound references and distinct operations', async () => {
  const api = await apiOf('admin');
  expect(await new Validator().validate(api)).toEqual({ valid: true });
  const ajv = new Ajv2020();
  expect(Object.entries(api.components.schemas).filter(([, schema]) => !ajv.validateSchema(schema))).toEqual(
    [],
  );
  const references = [...JSON.stringify(api).matchAll(/"\$ref":"#\/components\/(\w+)\/(.*?)"/g)];
  expect(references.filter(([, kind, name]) => !api.components[kind][name]).map(String)).toEqual([]);
  const ids = Object.values(api.paths).flatMap((operations) => map(operations, 'operationId'));
  expect(uniq(ids)).toHaveLength(ids.length);
});

test.each(['admin', 'station'])("%s's document has their pages, and the public's", async (login) => {
  const own = map(await city.get(login, '/api/pages'), 'id');
  const open = map((await city.get(null, '/api/site')).publicPages, 'id');
  expect(pagesIn(await apiOf(login)).sort()).toEqual([...own, ...open].sort());
});

test("the public's document has only open calls", async () => {
  const { paths } = await apiOf(null);
  expect(paths[PUBLIC_LIST].get.security).toEqual([]);
  expect(
    Object.values(paths)
      .flatMap(Object.values)
      .filter(({ security }) => !security),
  ).toEqual([]);
  expect(paths[LIST]).toBeUndefined();
});

test('a caller is told of no page of another region, and no field or call that they lack', async () => {
  const [mine, all] = [await apiOf('city'), await apiOf('admin')];
  expect(pagesIn(all)).not.toContain('GasCylinder/Large');
  expect(difference(Object.keys(all.paths), Object.keys(mine.paths))).toContain(
    '/javaApi/newSamr/AddParameter',
  );
  expect(all.components.schemas['Old.Valves.Row'].properties).toHaveProperty('price');
  expect(mine.components.schemas['Old.Valves.Row'].properties).not.toHaveProperty('price');
  expect(mine.paths).not.toHaveProperty(['/api/samr/Auth/SuperAdminSelectUser']);
});

test('pages that share a path are one operation, which says what selects each', async () => {
  const { get } = (await apiOf('admin')).paths[LIST];
  expect(find(get['x-pages'], { id: 'GasCylinder/CylinderList' }).params).toEqual({ CylinderCategory: '1' });
  expect(get.responses[200].content['application/json'].schema.anyOf).toContainEqual({
    $ref: '#/components/schemas/GasCylinder.CylinderList',
  });
  const parameters = await parametersAt('admin', 'get', LIST);
  expect(find(parameters, { name: 'CylinderCategory' }).schema.enum).toEqual(['1', '2']);
  expect(map(parameters, 'name')).toEqual(expect.arrayContaining(['Barcode', 'PageIndex', 'isExport']));
});

test('every route of the code is listed', async () => {
  const { paths } = await apiOf('admin');
  const listed = ({ method, path }) => paths[path.replace(/:(\w+)/g, '{$1}')]?.[method.toLowerCase()];
  expect(city.runtime.registry.routes.filter((route) => !route.permits && !listed(route))).toEqual([]);
  expect(paths['/q/{city}/{barcode}'].get.parameters).toMatchObject([{ in: 'path' }, { in: 'path' }]);
});

test(
  "the demo's answers conform: every fifth page, with its drills and details, and every dropdown",
  { tags: ['sweep'] },
  async () => {
    let count = 0;
    const { faults, answers, rows } = await readAll(city, 'admin', () => count++ % 5 === 0);
    expect(faults).toEqual([]);
    expect(answers).toBeGreaterThan(100);
    expect(rows).toBeGreaterThan(500);
  },
);

test('a wrong type, a missing key and an undeclared one do not conform', async () => {
  const { faultInAnswer } = await contract('city');
  const [row] = (await city.get('city', VALVES)).list;
  const faultIn = (changed) =>
    faultInAnswer('get', VALVES, { status: 200, body: { totalCount: 1, list: [{ ...row, ...changed }] } });
  expect(faultIn({})).toBeUndefined();
  expect(faultIn({ status: '0' })).toMatch(/status must be/);
  expect(faultIn({ valveCode: undefined })).toMatch(/required property 'valveCode'/);
  expect(faultIn({ price: 1 })).toMatch(/additional properties/);
});

test('a write, a transition, an import and their refusals conform, and so do their bodies', async () => {
  const { faultInAnswer, faultInBody } = await contract('admin');
  async function post(url, json, status) {
    const answer = await city.call('admin', url, { json });
    expect([answer.status, faultInAnswer('post', url, answer)], url).toEqual([status, undefined]);
    return { ...answer.body, fault: faultInBody('post', url, json) };
  }
  const { id } = await city.row('admin', 'GasCylinder/CylinderList', { cylinderStatus: 0 });
  const stop = '/api/samr/CylinderFilling/RegulatorStopCylinder';
  expect((await post(stop, { ids: [id], statusReason: '检查' }, 200)).fault).toBeUndefined();
  expect((await post(stop, { ids: [id], reason: '检查' }, 400)).fault).toMatch(/statusReason|additional/);
  const audit = '/api/samr/Apply/Audit';
  expect(find(await parametersAt('admin', 'post', audit), { name: 'auditResult' }).required).toBe(true);
  const decided = await post(`${audit}?auditResult=1`, { ids: [id] }, 200);
  expect(decided).toMatchObject({ results: [{ status: 'refused' }], fault: undefined });
  expect((await post('/api/samr/Cylinder/CylinderAdd', {}, 400)).fault).toMatch(/required/);

  const [{ id: stationId }] = await city.sql('select id from station order by id limit 1');
  const imported = await city.upload('admin', sample('ledger-faults.csv'), { dryRun: true, stationId });
  expect(imported.body.rejected).not.toEqual([]);
  expect(faultInAnswer('post', '/api/import/cylinder', imported)).toBeUndefined();
});

test("the device API's bodies and answers conform", async () => {
  const { faultInAnswer, faultInBody } = await contract('admin');
  const [{ barcode, stationId }] = await city.sql(
    'select barcode, station_id as "stationId" from cylinder limit 1',
  );
  const authorization = `Bearer ${await createStationToken(operatorContext(city.runtime), stationId, 'test')}`;
  const time = new Date().toISOString();
  const calls = [
    [`permit?barcode=${barcode}`],
    ['permit?barcode=none'],
    ['lock?balance=01'],
    ['heartbeats', { deviceNumber: '01', kind: 'scale' }],
    ['checks', { guid: 'a', cylinderBarcode: barcode, stage: 'before', time, passed: true }],
    ['fillings', { fillingGuid: 'a', cylinderBarcode: barcode, beginTime: time, fillingWeight: 999 }],
  ];
  for (const [call, record] of calls) {
    const [method, url] = [record ? 'post' : 'get', `/api/device/${call}`];
    const answer = await city.call(null, url, {
      json: record && { records: [record, {}] },
      headers: { authorization },
    });
    expect([answer.status, faultInAnswer(method, url, answer)], url).toEqual([200, undefined]);
    if (!record) continue;
    expect(map(answer.body.results, 'status')).toEqual(['stored', 'refused']);
    expect(faultInBody(method, url, { records: [record] })).toBeUndefined();
    expect(faultInBody(method, url, { records: [{}] })).toMatch(/required/);
  }
});
