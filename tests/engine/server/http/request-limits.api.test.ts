/** What one caller can make the server do is bounded, and what is past a bound is refused quickly. */
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { sql } from 'kysely';
import { map, min, range, times } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { MAX_PUBLIC_ROWS } from '../../../../engine/schema/protocol.ts';
import { PENDING_LIMITS, removeAbandonedUploads } from '../../../../engine/server/files/pending-uploads.ts';
import { PublicQueue } from '../../../../engine/server/http/public-queue.ts';
import { AUTH } from '../../../../plugins/login/protocol.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../../support/city.ts';
import { PICTURE, useOffice } from '../../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);

const send = (login, url, body) =>
  city.call(login, url, { method: 'POST', body, headers: { 'content-type': 'application/json' } });

describe('a body that is too large in any way', () => {
  const keys = (count, nameOf) => `{${times(count, (index) => `"${nameOf(index)}":"1"`)}}`;
  /** Each has about `size` bytes, made of `unit`. */
  const SHAPES = {
    indexedKeys: (size, unit) => keys(size / 20, (index) => `${unit[0]}[${index}]`),
    distinctKeys: (size, unit) => keys(size / 20, (index) => unit + index),
    longKey: (size, unit) => keys(1, () => ''.padEnd(size, unit)),
    longKeys: (size, unit) => keys(size / 200, (index) => String(index).padEnd(190, unit)),
    longValue: (size, unit) => `{"Barcode":"${''.padEnd(size, unit)}"}`,
    manyValues: (size, unit) => `{"Barcode":[${times(size / 20, (index) => `"${unit}${index}"`)}]}`,
    nesting: (size) => `{"Barcode":${'['.repeat(size / 2)}${']'.repeat(size / 2)}}`,
  };
  const CALLS = [
    [null, PUBLIC_LIST],
    [null, `${AUTH}/login`],
    [null, `${AUTH}/ProviceLogin`],
    ['station', LIST],
    ['station', '/api/samr/Cylinder/CylinderAdd'],
  ];

  /** The least of three, in milliseconds of this process's own processor time, which other work does not lengthen. */
  async function costOf([login, url], body) {
    const costs = [];
    for (let round = 0; round < 3; round++) {
      const before = process.cpuUsage();
      const { status, body: reply } = await send(login, url, body);
      costs.push(process.cpuUsage(before).user / 1000);
      expect(status < 500 && (status >= 400 || reply.succeded === false)).toBe(true);
      expect(JSON.stringify(reply).length).toBeLessThan(2000);
    }
    return min(costs);
  }

  test.each(Object.keys(SHAPES))('is refused in time that is linear in its size: %s', (shape) =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...CALLS),
        fc.stringMatching(/^[a-z[\].,]{1,4}$/),
        fc.integer({ min: 20, max: 300 }),
        async (call, unit, scale) => {
          const [small, large] = [scale * 200, scale * 200 * 16];
          const base = await costOf(call, SHAPES[shape](small, unit));
          // Time that grew with the square of the size would be 256 times as long.
          expect(await costOf(call, SHAPES[shape](large, unit))).toBeLessThan(32 * base + 200);
        },
      ),
      { seed: 16, numRuns: 4, endOnFailure: true, examples: [[CALLS[0], 'a', 300]] },
    ),
  );

  test('is told the limit, and 500 values of a list are still taken', async () => {
    const refusal = async (body) => (await send('station', LIST, body)).body.Message;
    expect(await refusal(keys(2001, (index) => `a[${index}]`))).toContain('2000');
    expect(await refusal(SHAPES.manyValues(500_000, 'a'))).toContain('20000');
    expect(await refusal(SHAPES.nesting(100))).toContain('32');
    const stations = keys(500, (index) => `StationIds[${index}]`);
    expect((await send('station', LIST, stations)).status).toBe(200);
  });

  test("is not read where a route takes many megabytes and the token is nobody's", async () => {
    const socket = connect(new URL(city.origin).port, '127.0.0.1');
    const headers = [
      'Host: a',
      'Authorization: Bearer x',
      'Content-Type: application/json',
      'Content-Length: 9000000',
    ];
    socket.write(`POST /api/device/fillings HTTP/1.1\r\n${headers.join('\r\n')}\r\n\r\n[`);
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 401/);
    socket.destroy();
  });
});

describe('the public', () => {
  test('pages through the first 10,000 rows, and a signed-in user through all', async () => {
    const page = (login, url, index) =>
      city.call(login, `${url}?Barcode=9&CountPerPage=50&PageIndex=${index}`);
    const last = MAX_PUBLIC_ROWS / 50;
    const replies = [
      await page(null, PUBLIC_LIST, last),
      await page(null, PUBLIC_LIST, last + 1),
      await page('city', LIST, last + 1),
    ];
    expect(map(replies, 'status')).toEqual([200, 400, 200]);
    expect(replies[1].body.Message).toContain('10000');
  });

  test("reads one at a time, and an address's flood keeps no other address waiting", async () => {
    const [queue, order] = [new PublicQueue(), []];
    let running = 0;
    const read = (ip) =>
      queue.run({ request: { ip }, reply: { raw: new EventEmitter() } }, async () => {
        expect(++running).toBe(1);
        await sleep(2);
        order.push(ip);
        running--;
      });
    await Promise.all([...times(10, () => read('192.0.2.1')), read('192.0.2.2')]);
    expect(order.indexOf('192.0.2.2')).toBe(1);
  });

  test.runIf(process.env.DATABASE_URL)('gets one connection, for three seconds', async () => {
    await city.runtime.database.sql.transaction().execute(async (db) => {
      await sql`lock table cylinder`.execute(db);
      const leave = new AbortController();
      const searches = range(20).map(() =>
        city.call(null, `${PUBLIC_LIST}?Barcode=9`, { signal: leave.signal }),
      );
      const blocked = `select count(*) from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()`;
      await sleep(1000);
      expect(await city.sql(blocked)).toEqual([{ count: 1 }]);
      expect((await Promise.race(searches)).body).toMatchObject({
        code: 'queryTimeout',
        Message: expect.stringContaining(' 3 '),
      });
      leave.abort();
      await Promise.allSettled(searches);
    });
  });
});

describe('an upload that is never submitted', () => {
  const UPLOAD = '/api/forms/Register/Scrap/add?Field=documents';
  const picture = () => Buffer.concat([readFileSync(PICTURE), randomBytes(8)]);
  const upload = (login, content = picture()) => office.send(login, UPLOAD, content);
  const submit = async (key) =>
    city.act('station', 'Register/StopApply', 'stop', {
      cylinderBarcode: (await office.cylinder()).barcode,
      reason: '锈蚀',
      documents: [key],
    });
  async function sweepAfter(hours) {
    await city.sql(`update qiping.pending_upload set time = time - $1 * interval '1 hour'`, hours);
    await removeAbandonedUploads(city.runtime);
  }
  const areStored = (...keys) => Promise.all(keys.map((key) => city.runtime.files.has(key)));

  test('is removed after a day, unless any row names the same content', async () => {
    const shared = picture();
    const [abandoned, submitted] = [
      (await upload('station')).body.key,
      (await upload('station', shared)).body.key,
    ];
    expect((await submit(submitted)).status).toBe(200);
    await upload('station2', shared);
    const noRow = await city.act('district', 'Register/SpotCheck', 'pass', {
      ids: [1e9],
      photos: [abandoned],
    });
    expect(noRow.body.results).toMatchObject([{ status: 'refused' }]);
    await sweepAfter(23);
    expect(await areStored(abandoned, submitted)).toEqual([true, true]);
    await sweepAfter(2);
    expect(await areStored(abandoned, submitted)).toEqual([false, true]);
    expect((await submit(abandoned)).body.Message).toContain('请重新上传');
  });

  test("counts against its account's quota until it is submitted, also when many come at once", async () => {
    const { key } = (await upload('station')).body;
    const room = PENDING_LIMITS.megabytes * 2 ** 20 - 2 * picture().length;
    await city.sql('update qiping.pending_upload set bytes = $1 where key = $2', room, key);
    const before = (await city.runtime.files.keys()).size;
    const replies = await Promise.all(times(5, () => upload('station')));
    expect(map(replies, 'status').sort()).toEqual([200, 200, 429, 429, 429]);
    expect((await city.runtime.files.keys()).size).toBe(before + 2);
    expect((await upload('station2')).status).toBe(200);
    await submit(key);
    expect((await upload('station')).status).toBe(200);
  });
});
