/** A burst of calls without a valid token costs the database little, and holds up no user. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { countBy, map, times } from 'lodash-es';
import { expect, test, vi } from 'vitest';
import { LIST, useCity } from '../../../support/city.ts';

const ALLOWED = 5;
const checked = [];
const city = useCity({
  publicLimits: { calls: ALLOWED, exports: 1 },
  plugin: { recognize: async (token) => void checked.push(token) },
});

const burst = async (count, url, init) =>
  countBy(map(await Promise.all(times(count, () => city.call(null, url, init))), 'status'));

test('invalid tokens are checked slowly, while users at the same address keep working', async () => {
  await city.get('station', LIST);
  await city.token('city');
  const start = performance.now();
  const flood = burst(60, LIST, { headers: { authorization: 'Bearer invalid' } });
  await expect.poll(() => checked.length).toBeGreaterThan(ALLOWED + 2);
  await city.get('station', LIST);
  expect(checked.lastIndexOf(await city.token('station'))).toBeLessThan(50);
  expect((await city.call('city', LIST)).status).toBe(200);
  expect(await flood).toEqual({ 401: 60 });
  expect(performance.now() - start).toBeGreaterThan((60 - ALLOWED) * 20);
});

test('a burst past the rate limit is refused without being counted', async () => {
  expect(await burst(50, '/api/samr/DropDown/cylindertype')).toEqual({ 200: ALLOWED, 429: 50 - ALLOWED });
  expect(
    await city.sql(`select points as calls from qiping.call_count where key like 'calls ${ALLOWED}:%'`),
  ).toEqual([{ calls: ALLOWED + 1 }]);
});

test('probes share ten statements a second', async () => {
  const refresh = vi.spyOn(city.runtime.configuration, 'refresh');
  const start = performance.now();
  for (let round = 0; round < 3; round++) expect(await burst(20, '/healthz')).toEqual({ 200: 20 });
  expect(refresh.mock.calls.length).toBeLessThanOrEqual(Math.ceil((performance.now() - start) / 100) + 1);
  refresh.mockRestore();
});

test.skipIf(process.env.DATABASE_URL)("a user's statement waits behind one of the public's", async () => {
  const order = [];
  const run = (isPublic) =>
    sql`select count(*) from generate_series(1, 200000)`
      .execute(city.runtime.database.withOptions({ isPublic }).sql)
      .then(() => order.push(isPublic));
  const flood = times(5, () => run(true));
  await sleep(1);
  await Promise.all([...flood, run(false)]);
  expect(order.indexOf(false)).toBeLessThanOrEqual(1);
});
