/** Pages with no source, against a back end on loopback. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { map, range } from 'lodash-es';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { JAVA_VALVES, OLD_PAGES, useBackEnd, valve, VALVES, workbookOf } from '../../../support/back-end.ts';
import { LIST, useCity } from '../../../support/city.ts';

const backEnd = useBackEnd();
const city = useCity({ schemas: OLD_PAGES, upstream: backEnd.upstream });

const ROW = {
  id: 1,
  ordinalNum: 1,
  valveCode: 'V1',
  stationId: 7,
  status: 0,
  fitDate: '2024-03-15',
  phone: '138****5678',
};

async function failure(url = VALVES) {
  const { status, body } = await city.call('admin', url, { headers: { 'accept-language': 'en' } });
  return `${status} ${body.Message}`;
}

function quietLog() {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
}

test('a row has only the declared columns that the caller may see, in their types and masked', async () => {
  expect(await city.get('city', VALVES)).toEqual({ totalCount: 1, list: [ROW] });
  expect((await city.get('admin', VALVES)).list).toEqual([{ ...ROW, price: 12.5 }]);
});

test('the back end gets the token, the domain and the checked parameters, and no cookie', async () => {
  const query =
    'valvecode=a%26b&stationIds=1,2&Status=0&FitDateStart=2024-03-01&sortfield=FITDATE&PageIndex=2';
  await city.call('city', `${VALVES}?${query}`, { headers: { domain: 'qp.example', cookie: 'a=b' } });
  const [{ method, path, params, headers }] = backEnd.calls;
  expect([method, path, String(params)]).toEqual([
    'GET',
    VALVES,
    'Kind=1&ValveCode=a%26b&StationIds=1&StationIds=2&Status=0&FitDateStart=2024-03-01' +
      '&SortField=fitDate&SortOrder=asc&PageIndex=2&CountPerPage=20',
  ]);
  expect(headers).toMatchObject({
    authorization: `Bearer ${await city.token('city')}`,
    domain: 'qp.example',
  });
  expect(headers.cookie).toBeUndefined();
});

test('the back end can ask whose token it is while the call waits, and so apply the scope', async () => {
  backEnd.answer = async ({ headers: { authorization } }) => {
    const { body } = await city.call(null, '/api/samr/Auth/GetProfile', { headers: { authorization } });
    return { totalCount: 1, list: [{ valveCode: `${body.loginCode} ${body.belongToType}` }] };
  };
  expect((await city.get('city', VALVES)).list[0].valveCode).toBe('city 10');
});

test('the page says how the back end is asked, whatever the method of the call', async () => {
  await city.post('admin', VALVES, { Status: [0] });
  await city.get('admin', `${VALVES}Post`, { StationIds: [1, 2] });
  expect(map(backEnd.calls, 'method')).toEqual(['GET', 'POST']);
  expect(JSON.parse(backEnd.calls[1].body)).toEqual({ StationIds: [1, 2], PageIndex: 1, CountPerPage: 20 });
});

test('a public page sends no token', async () => {
  expect((await city.get('admin', '/api/old/Valve/open')).list).toEqual([{ id: 1, valveCode: 'V1' }]);
  expect(backEnd.calls[0].headers.authorization).toBeUndefined();
});

test('what is refused here, or answered here, never reaches the back end', async () => {
  const statuses = [
    [null, VALVES, 401],
    ['city', JAVA_VALVES, 403],
    ['city', `${VALVES}?Kind=2`, 400],
    ['city', `${VALVES}?Phone=138`, 400],
    ['city', `${VALVES}?Status=wrong`, 400],
    ['city', `${VALVES}?CountPerPage=501`, 400],
    ['admin', `${VALVES}?RevealRow=1`, 400],
    ['admin', '/api/old/Valve/undeclared', 404],
    ['admin', LIST, 200],
    ['admin', '/api/risk/stations', 200],
  ];
  for (const [login, url, status] of statuses) expect((await city.call(login, url)).status, url).toBe(status);
  expect(backEnd.calls).toEqual([]);
});

test('under /javaApi, lists of regulators and stations have commas', async () => {
  await city.get('admin', JAVA_VALVES, { StationIds: [1, 2], RegulatorIds: [3, 4], Status: [0, 2] });
  expect(decodeURIComponent(backEnd.calls[0].params)).toContain(
    'StationIds=1,2&RegulatorIds=3,4&Status=0&Status=2',
  );
});

test.each([
  { totalCount: 1, list: [valve(1)] },
  { code: 200, msg: 'ok', data: { total: '1', records: [valve(1)] } },
  { code: 0, total: 1, rows: [valve(1)] },
  { success: true, result: { totalElements: 1, content: [valve(1)] } },
  { code: 0, data: [{ ...valve(1), FitDate: '2024-03-14T16:00:00.000+0000' }] },
  { code: '0', data: [{ ...valve(1), FitDate: Date.parse('2024-03-15T00:00:00+08:00') }] },
])('under /javaApi, reply %# is normalised', async (reply) => {
  backEnd.answer = () => reply;
  expect(await city.get('admin', JAVA_VALVES)).toEqual({ totalCount: 1, list: [{ ...ROW, price: 12.5 }] });
});

test('a page that shows the id sorts by it there, and is never given an invented one', async () => {
  const url = `${VALVES}Ids`;
  await city.get('admin', url, { SortField: 'id' });
  expect(backEnd.calls[0].params.get('SortField')).toBe('id');
  backEnd.answer = () => ({ totalCount: 1, list: [valve('1745000000000000001')] });
  expect(await failure(url)).toMatch(/^502 .*not distinct whole numbers/);
});

test('a back end that ignores paging is paged here, and rows without usable ids get their places', async () => {
  backEnd.answer = () => ({ totalCount: 5, list: range(5).map((id) => ({ ...valve(id), Id: 'guid' })) });
  const { list } = await city.get('city', VALVES, { PageIndex: 2, CountPerPage: 2 });
  expect(list).toMatchObject([
    { id: 3, ordinalNum: 3, valveCode: 'V2' },
    { id: 4, ordinalNum: 4, valveCode: 'V3' },
  ]);
});

const withStatus =
  (status, reply, headers = {}) =>
  (_, response) => (response.writeHead(status, headers), reply);
const withRow = (values) => () => ({ totalCount: 1, list: [{ ...valve(1), ...values }] });
const HUGE = Buffer.alloc(11 * 2 ** 20, ' ');

test.each([
  ['a 401', withStatus(401, {}), /does not accept this system's token/],
  ['a refusal', withStatus(400, { Message: 'Too long a period' }), /: Too long a period \(HTTP 400\)$/],
  ['a crash', withStatus(500, { message: 'select * from' }), /: HTTP 500$/],
  ['a redirect', withStatus(302, {}, { location: '/login' }), /a redirect \(HTTP 302\)/],
  ['a page of HTML', () => Buffer.from('<html>'), /not JSON/],
  ['too much', () => HUGE, /over 10 MB/],
  ['too much, compressed', withStatus(200, gzipSync(HUGE), { 'content-encoding': 'gzip' }), /over 10 MB/],
  ['a broken connection', (_, response) => void response.write('{', () => response.destroy()), /broke/],
  ['no total', () => ({ list: [] }), /no list of rows with a total/],
  ['more rows than its total', () => ({ totalCount: 0, list: [valve(1)] }), /more rows/],
  ['rows of something else', () => ({ totalCount: 1, list: [{ name: 'x' }] }), /none of the page's columns/],
  ['a wrong type', withRow({ FitDate: 'soon' }), /fitDate is not of type day$/],
  ['an object for a value', withRow({ Phone: { home: '13812345678' } }), /phone is not of type text$/],
  ['a code that has lost digits', withRow({ ValveCode: 1e18 }), /valveCode is not of type code$/],
  ['a failure in an envelope', () => ({ code: 401, msg: 'No session' }), /: No session$/, JAVA_VALVES],
])('%s is a 502 that names the cause', async (_, answer, cause, url = VALVES) => {
  quietLog();
  backEnd.answer = answer;
  const told = await failure(url);
  expect(told).toMatch(/^502 /);
  expect(told).toMatch(cause);
  expect(backEnd.calls).toHaveLength(1);
});

test.each([
  ['is silent', () => {}],
  ['stalls in its body', (_, response) => void response.write('{')],
])('a back end that %s is a 504', async (_, answer) => {
  quietLog();
  backEnd.answer = answer;
  backEnd.upstream.seconds = 0.25;
  expect(await failure()).toMatch(/^504 .* 0.25 seconds/);
});

test('a back end that is dead, is this server, or is not given is a 502', async () => {
  quietLog();
  const gone = createServer().listen(0, '127.0.0.1');
  await once(gone, 'listening');
  backEnd.upstream.url = `http://127.0.0.1:${gone.address().port}`;
  await once(gone.close(), 'close');
  expect(await failure()).toMatch(/^502 .*cannot be reached/);

  backEnd.upstream.url = city.origin;
  expect(await failure()).toMatch(/^502 .*HTTP 502/);

  city.runtime.upstream = undefined;
  onTestFinished(() => void (city.runtime.upstream = backEnd.upstream));
  expect(await failure()).toMatch(/^502 .*without --upstream/);
});

test('any JSON gives rows or a 502', async () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const row = fc.dictionary(fc.constantFrom(...Object.keys(valve(1)), 'toString'), value);
  const replies = fc.oneof(
    fc.dictionary(fc.constantFrom('code', 'msg', 'data', 'total', 'list'), value),
    fc.record({ total: fc.constant(1), list: fc.tuple(row) }),
  );
  const isAnswered = async (reply) => {
    backEnd.answer = () => reply;
    expect([200, 502]).toContain((await city.call('admin', JAVA_VALVES)).status);
  };
  await fc.assert(fc.asyncProperty(replies, isAnswered), { seed: 7, numRuns: 80 });
});

test("an export is the back end's, cut down to the caller's columns, masked and logged", async () => {
  backEnd.answer = () =>
    workbookOf([
      ['阀门台账'],
      ['身份证号', '联系电话', '单价(元)', '阀门编号', '状态', '安装日期'],
      ['undeclared', '13812345678', 12.5, '=1+1', '正常', '2024-03-15'],
    ]);
  const workbook = await city.get('city', VALVES, { isExport: true, ValveCode: '1', PageIndex: 3 });
  expect(String(backEnd.calls[0].params)).toBe('Kind=1&ValveCode=1&isExport=true');
  expect(cellsOf(workbook)).toEqual([
    ['序号', '阀门编号', '状态', '安装日期', '联系电话'],
    [1, '=1+1', '正常', '2024-03-15', '138****5678'],
  ]);
  expect(await city.sql(`select login from qiping.audit_log where action = 'Old/Valves/export'`)).toEqual([
    { login: 'city' },
  ]);
});

test.each([
  ['lacks a column', workbookOf([['阀门编号'], ['V1']]), /^502 .*no column "状态"/],
  ['is no workbook', { totalCount: 0, list: [] }, /^502 .*not a workbook/],
])('an export that %s is a 502', async (_, reply, told) => {
  backEnd.answer = () => reply;
  expect(await failure(`${VALVES}?isExport=true`)).toMatch(told);
});
