import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { sql } from 'kysely';
import { find, noop } from 'lodash-es';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { withRuntime } from '../../../../app/commands/command.ts';
import { readServeOptions } from '../../../../app/commands/serve-options.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { openSession } from '../../../../plugins/login/server/sessions.ts';
import { LIST, PUBLIC_LIST, useCopy } from '../../../support/city.ts';

const copy = useCopy();
let child, exited, origin, metricsUrl, token;
let [output, errors] = ['', ''];

/** The database quotes what was typed, in the message for one name and in the detail for the other. */
const FAULTS = sql`
  create function spoil() returns trigger language plpgsql as $$ begin
    if new.name like 'full%' then raise 'could not extend file' using errcode = 'disk_full'; end if;
    if new.name like 'cast%' then perform new.name::integer; end if;
    if new.name like 'detail%' then raise 'spoilt' using detail = new.name; end if;
    return new;
  end $$;
  create trigger spoil before insert on qiping.personal_view for each row execute function spoil()`;

beforeAll(async () => {
  token = await withRuntime(copy, async (runtime) => {
    await FAULTS.execute(runtime.database.sql);
    return openSession(runtime.database.sql, (await findAccountByLogin(runtime, 'district')).id, 'browser');
  });
  const flags = '--port 0 --metrics-port 0 --log-level info --trust-proxy 127.0.0.1 --drain-timeout 3';
  child = spawn(process.execPath, ['dist/server/cli.js', 'serve', '--data', copy.data, ...flags.split(' ')], {
    env: { ...process.env, DATABASE_URL: copy.databaseUrl ?? '', QIPING_FSYNC: 'on' },
  });
  exited = once(child, 'close');
  child.stdout.on('data', (text) => (output += text));
  child.stderr.on('data', (text) => (errors += text));
  await vi.waitFor(() => expect(output).toContain('/metrics'), 120_000);
  [origin, metricsUrl] = output.match(/http:\S+/g);
});
afterAll(() => (child?.kill('SIGKILL'), exited));

const headersWith = (more) => ({
  authorization: `Bearer ${token}`,
  'content-type': 'application/json',
  ...more,
});
const call = (url, { headers, ...init } = {}) =>
  fetch(origin + url, { ...init, headers: headersWith(headers) });
const VIEW = '/api/views/GasCylinder/CylinderList';
const saveView = (name) => call(VIEW, { method: 'PUT', body: JSON.stringify({ name, columns: {} }) });

const lines = () =>
  errors
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
async function lineOf(response, msg = 'call') {
  const wanted = { requestId: response.headers.get('x-request-id'), msg };
  await response.arrayBuffer();
  await expect.poll(() => find(lines(), wanted)).toBeDefined();
  return find(lines(), wanted);
}

test("a call is one line of JSON, with its id and the client's address behind a trusted proxy", async () => {
  // The first address is the client's own claim.
  const headers = { 'x-request-id': 'from-the-proxy', 'x-forwarded-for': '198.51.100.9, 192.0.2.7' };
  expect(await lineOf(await call(LIST, { headers }))).toMatchObject({
    level: 'info',
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    requestId: 'from-the-proxy',
    method: 'GET',
    route: '/api/*',
    path: LIST,
    status: 200,
    address: '192.0.2.7',
    login: 'district',
  });
  const { requestId } = await lineOf(await call(LIST, { headers: { 'x-request-id': 'a "b' } }));
  expect(requestId).toMatch(/^[\da-f-]{36}$/);
});

test('a failure is logged under its id, and no line holds a token or what was typed', async () => {
  expect(await lineOf(await saveView('cast HUSH'), 'failed')).toMatchObject({
    level: 'error',
    err: { code: '22P02', stack: expect.arrayContaining([expect.any(String)]) },
  });
  expect((await lineOf(await saveView('detail HUSH'), 'failed')).err.message).toBe('spoilt');
  for (const url of [
    `${PUBLIC_LIST}?Barcode=HUSH`,
    '/q/HUSH',
    '/api/HUSH',
    '/HUSH?ticket=HUSH',
    '/api/pages/HUSH/HUSH',
  ])
    await lineOf(await call(url, { headers: { cookie: 'captcha=HUSH', referer: `${origin}/?token=HUSH` } }));
  await lineOf(
    await call('/api/samr/Auth/login', { method: 'POST', body: '{"Code":"HUSH","password":"HUSH"}' }),
  );
  expect(errors + output).not.toMatch(new RegExp(`HUSH|${token}`));
});

test("the database's word that its disk is full is passed on clearly", async () => {
  const response = await saveView('full');
  expect([response.status, await response.json()]).toEqual([
    507,
    { code: 'diskFull', Message: expect.stringContaining('磁盘已满') },
  ]);
});

test('metrics are on their own port only, and labelled by no path that a caller chose', async () => {
  const metrics = await (await fetch(metricsUrl)).text();
  expect(metrics).toContain(
    'qiping_call_seconds_count{method="PUT",route="/api/views/:group/:page",status="500"} 2',
  );
  expect(metrics).toMatch(/qiping_database_connections\{state="waiting"\} \d+[^]*qiping_replica_in_use 0/);
  expect(metrics).toContain('process_resident_memory_bytes');
  expect(metrics).not.toContain('HUSH');
  expect(await (await call('/metrics')).text()).not.toContain('qiping_call');
});

test('SIGTERM takes no new connection, lets a call finish, and ends one that outlasts the limit', async () => {
  /** A call that has arrived, all but its body. */
  async function begun() {
    const sent = request(origin + VIEW, {
      method: 'PUT',
      agent: false,
      headers: headersWith({ expect: '100-continue' }),
    });
    await once(sent.on('error', noop), 'continue');
    return sent;
  }
  const [finishing] = [await begun(), await begun()];
  child.kill('SIGTERM');
  await expect.poll(() => call('/healthz').then(noop, ({ cause }) => cause.code)).toBe('ECONNREFUSED');
  const [response] = await once(finishing.end('{"name":"last","columns":{}}'), 'response');
  expect(response.statusCode).toBe(200);
  expect([await exited, lines().at(-1).msg]).toEqual([[1, null], 'Stopped after 3 s, with work unfinished.']);
});

test.each([
  [{ 'pool-size': '4' }, '--pool-size takes 5 or more'],
  [{ 'query-timeout': 'soon' }, '--query-timeout takes a whole number'],
  [{ 'log-level': 'loud' }, 'one of error, warn, info'],
  [{ 'metrics-host': '::' }, 'needs --metrics-port'],
])('%j is refused', (flags, message) => {
  expect(() => readServeOptions({ setup: {}, value: (option) => flags[option] })).toThrow(message);
});
