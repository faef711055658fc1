import { map, range } from 'lodash-es';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DEMO_PASSWORD } from '../../../app/demo/accounts.ts';
import { JOBS } from '../../../engine/schema/protocol.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { readBuiltInMigrations } from '../../../engine/server/database/migration-scripts.ts';
import { PUBLIC_LIMITS } from '../../../engine/server/http/authorize.ts';
import { cellsOf } from '../../../engine/testing/export-checks.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { passwordDigest } from '../../../plugins/login/server/passwords.ts';
import { LIST, PUBLIC_LIST, scratchFolder, smallDemo, useCopy, writeSchemas } from '../../support/city.ts';
import { qiping, serving } from '../../support/command.ts';
import { csv, lines } from '../../support/ledger.ts';

const GAS = 'GasCylinder/CylinderList';

describe.runIf(process.env.DATABASE_URL)('two processes on one database', () => {
  const copy = useCopy(() => undefined);
  let one, other, client;
  let visitors = 0;

  beforeAll(async () => {
    [one, other] = await Promise.all(range(2).map(() => serving(copy, ['--trust-proxy', '127.0.0.1'])));
    client = new pg.Client(copy.databaseUrl);
    await client.connect();
  });
  afterAll(() => Promise.all([one?.stop(), other?.stop(), client?.end()]));

  const rows = async (text, ...values) => (await client.query(text, values)).rows;

  async function call({ origin }, url, { token, json, headers, ...init } = {}) {
    const response = await fetch(origin + url, {
      ...(json && { method: 'POST', body: JSON.stringify(json) }),
      ...init,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(json && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    const body = isJson ? await response.json() : Buffer.from(await response.arrayBuffer());
    return { status: response.status, headers: response.headers, body };
  }

  /** One process draws the captcha, and the other judges it. */
  async function signIn(Code, password = DEMO_PASSWORD, [drawing, judging] = [one, other]) {
    const cookie = (await call(drawing, `${AUTH}/GetVerifyCode`)).headers.get('set-cookie').split(';')[0];
    const [{ answer }] = await rows('select answer from qiping.captcha where id = $1', cookie.split('=')[1]);
    const init = {
      json: { Code, password: passwordDigest(password), verifyCode: answer },
      headers: { cookie },
    };
    const { body } = await call(judging, `${AUTH}/login`, init);
    return { ...body, token: body.accessToken, again: () => call(drawing, `${AUTH}/login`, init) };
  }
  const tokenOf = async (login) => (await signIn(login)).token;

  test('migrate an empty one once, and both serve it when a third has filled it', async () => {
    expect(map(await rows('select hash from qiping.migration'), 'hash').sort()).toEqual(
      readBuiltInMigrations()
        .flatMap(({ scripts }) => map(scripts, 'hash'))
        .sort(),
    );
    await smallDemo(copy);
    for (const server of [one, other])
      await expect.poll(async () => (await call(server, '/api/site')).body.demo).toBe(true);
  });

  test('share captchas and sessions', async () => {
    const { token, again } = await signIn('district');
    expect((await again()).body.Message).toContain('验证码错误');
    expect((await call(one, LIST, { token })).status).toBe(200);
    await call(one, `${AUTH}/logout`, { token, json: {} });
    expect((await call(other, LIST, { token })).status).toBe(401);
  });

  test('add failed sign-ins up to one lockout', async () => {
    for (const turn of range(5)) await signIn('station2', 'wrong', turn % 2 ? [one, other] : [other, one]);
    for (const pair of [
      [one, other],
      [other, one],
    ])
      expect((await signIn('station2', DEMO_PASSWORD, pair)).Message).toContain('已锁定');
  });

  test.each([
    ['calls', '/api/site'],
    ['exports', `${PUBLIC_LIST}?Barcode=NOSUCH&isExport=true`],
  ])('allow an address one ration of %s between them', async (kind, url) => {
    const from = (address) => ({ headers: { 'x-forwarded-for': address } });
    const visitor = from(`192.0.2.${++visitors}`);
    const replies = await Promise.all(
      range(PUBLIC_LIMITS[kind] + 4).map((turn) => call(turn % 2 ? one : other, url, visitor)),
    );
    expect(map(replies, 'status').sort()).toEqual([
      ...range(PUBLIC_LIMITS[kind]).fill(200),
      429,
      429,
      429,
      429,
    ]);
    expect((await call(one, url, from('192.0.2.200'))).status).toBe(200);
  });

  test('begin a new count when the minute is over', async () => {
    await rows(
      `update qiping.call_count set points = 500, expire = ${Date.now()} where key like '%192.0.2.200'`,
    );
    expect((await call(other, '/api/site', { headers: { 'x-forwarded-for': '192.0.2.200' } })).status).toBe(
      200,
    );
  });

  test('follow a switch at the next call', async () => {
    const [admin, token] = [await tokenOf('cityAdmin'), await tokenOf('district')];
    for (const [enabled, status, writing, reading] of [
      [false, 403, one, other],
      [true, 200, other, one],
    ]) {
      await call(writing, '/api/features', { token: admin, json: { page: GAS, enabled } });
      expect((await call(reading, LIST, { token })).status).toBe(status);
    }
  });

  test("serve each other's designer edits and validators", async () => {
    const token = await tokenOf('admin');
    const place = { divisionCode: '110100', page: GAS };
    const { basis, draft, forms } = (await call(one, withParams('/api/designer/design', place), { token }))
      .body;
    const text = JSON.stringify({ ...draft, title: 'Ours' });
    expect(
      (await call(one, '/api/designer/publish', { token, json: { ...place, basis, text } })).status,
    ).toBe(200);
    expect((await call(other, `/api/pages/${GAS}`, { token })).body.title).toBe('Ours');

    const form = (await call(one, '/api/forms/Regulatory/RegulatorUnits/add', { token })).body;
    for (const { validatorUrl } of [forms.page, form])
      expect(String((await call(other, validatorUrl)).body)).toMatch(/^export default/);
  });

  test("show, cancel and deliver each other's jobs, each of which runs once", async () => {
    const token = await tokenOf('station');
    const jobAt = async (server, { id }) => (await call(server, `${JOBS}/${id}`, { token })).body;
    const imported = async (prefix) => {
      const body = new FormData();
      body.set('file', new Blob([csv(lines(prefix, 3))]), 'a.csv');
      return (await call(one, '/api/import/cylinder?isBackground=true', { token, method: 'POST', body }))
        .body;
    };
    await rows('begin');
    await rows('lock table cylinder');
    const [kept, dropped] = [await imported('KEPT'), await imported('DROPPED')];
    for (const job of [kept, dropped])
      for (const server of [one, other])
        await expect
          .poll(() => jobAt(server, job), { timeout: 60_000 })
          .toMatchObject({ state: 'running', step: expect.any(String) });
    await call(other, `${JOBS}/${dropped.id}/cancel`, { token, json: {} });
    await rows('commit');
    await expect
      .poll(() => jobAt(other, kept))
      .toMatchObject({ state: 'done', reply: { accepted: 3, unchanged: 0 } });
    expect((await jobAt(one, dropped)).state).toBe('cancelled');

    const exported = (await call(other, `${LIST}?Barcode=KEPT&isExport=true&isBackground=true`, { token }))
      .body;
    await expect.poll(() => jobAt(one, exported)).toMatchObject({ state: 'done' });
    expect(cellsOf((await call(one, (await jobAt(one, exported)).resultUrl, { token })).body)).toHaveLength(
      4,
    );
    expect(await rows(`select from cylinder where barcode like 'DROPPED%'`)).toEqual([]);
    expect(
      await rows(`select from qiping.audit_log where action = '${GAS}/export' and login = 'station'`),
    ).toHaveLength(1);
  });

  test('go on when one of them is stopped, which exits cleanly', async () => {
    const token = await tokenOf('district');
    expect(await other.stop()).toEqual([0, null]);
    expect((await call(one, LIST, { token })).status).toBe(200);
  });
});

describe.runIf(process.env.DATABASE_URL)('a process whose database another has migrated', () => {
  const copy = useCopy();
  const folder = writeSchemas(scratchFolder(), { 'migrations/0001-note.sql': 'create table local_note ();' });

  test('answers no further call, and ends so that it is started again', async () => {
    const server = await serving(copy);
    const statusOf = (url) =>
      fetch(server.origin + url).then(
        ({ status }) => status,
        () => 503,
      );
    expect(await statusOf('/api/site')).toBe(200);
    expect(qiping(copy, 'token', 'admin', '--schemas', folder).status).toBe(0);
    expect([await statusOf('/api/site'), await statusOf('/healthz')]).toEqual([503, 503]);
    expect(await server.exited).toEqual([1, null]);
  });
});
