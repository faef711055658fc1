import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { utils, write } from 'xlsx';
import { readUpstream } from '../../app/commands/upstream.ts';

export const VALVES = '/api/old/Valve/list';
export const JAVA_VALVES = '/javaApi/old/Valve/list';

const valves = (path, more = {}) => ({
  kind: 'list',
  title: '阀门台账',
  endpoint: { path },
  filters: {
    ValveCode: { op: 'contains' },
    StationIds: { field: 'stationId', op: 'in', hidden: true },
    RegulatorIds: { field: 'stationId', op: 'in', hidden: true },
    Status: { op: 'in' },
    FitDate: { op: 'range' },
  },
  columns: {
    ordinalNum: {},
    valveCode: { title: '阀门编号', type: 'code' },
    stationId: { type: 'id', display: false },
    status: { title: '状态', type: 'enum', dictionary: 'cylinderStatus' },
    fitDate: { title: '安装日期', type: 'day', sortable: true },
    phone: { title: '联系电话', personal: 'phone' },
    price: { title: '单价', unit: '元', type: 'decimal', visibleTo: ['station'] },
  },
  export: {},
  ...more,
});

/** A --schemas folder of pages that are still with the back end. The city's regulator has the first. */
export const OLD_PAGES = {
  'pages/Old/Valves.json': valves(VALVES, { endpoint: { path: VALVES, params: { Kind: 1 } } }),
  'pages/Old/JavaValves.json': valves(JAVA_VALVES, { export: { mode: 'client' } }),
  'pages/Old/PostedValves.json': valves('', { endpoint: { path: `${VALVES}Post`, method: 'POST' } }),
  'pages/Old/ValveIds.json': valves(`${VALVES}Ids`, {
    filters: {},
    columns: { id: { sortable: true }, valveCode: {} },
  }),
  'pages/Old/OpenValves.json': {
    kind: 'list',
    title: '阀门台账',
    public: '/OpenValves',
    endpoint: { path: '/api/old/Valve/open' },
    columns: { valveCode: {} },
  },
  'roles/regulator.json': { pages: { 'Old/Valves': ['export'] } },
};

/** As the back end spells a row, with a field that no page declares. */
export const valve = (id) => ({
  Id: id,
  ValveCode: `V${id}`,
  StationId: '7',
  Status: '0',
  FitDate: '2024-03-15T00:00:00',
  Phone: '13812345678',
  Price: '12.50',
  OwnerIdCard: 'undeclared',
});

export function workbookOf(cells) {
  const book = utils.book_new();
  utils.book_append_sheet(book, utils.aoa_to_sheet(cells));
  return write(book, { type: 'buffer' });
}

/** A back end on loopback. `answer` gives each reply as JSON or bytes, or writes the response itself and gives nothing. */
export function useBackEnd() {
  const backEnd = { upstream: {}, calls: [], answer: undefined };
  const server = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const { pathname: path, searchParams: params } = new URL(url, 'http://back.end');
    const call = { method, headers, path, params, body: await text(request) };
    backEnd.calls.push(call);
    const reply = await backEnd.answer(call, response);
    if (reply !== undefined) response.end(Buffer.isBuffer(reply) ? reply : JSON.stringify(reply));
  });
  const options = { upstream: '' };
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    options.upstream = `http://127.0.0.1:${server.address().port}/`;
  });
  beforeEach(() => {
    Object.assign(backEnd.upstream, readUpstream({ value: (name) => options[name] }));
    backEnd.calls = [];
    backEnd.answer = () => ({ TotalCount: 1, List: [valve(1)] });
  });
  afterAll(() => server.close().closeAllConnections());
  return backEnd;
}
