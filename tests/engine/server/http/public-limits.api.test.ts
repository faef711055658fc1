import { expect, test } from 'vitest';
import { PUBLIC_LIMITS } from '../../../../engine/server/http/authorize.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../../support/city.ts';
import { csv, lines } from '../../../support/ledger.ts';

const city = useCity({ publicLimits: PUBLIC_LIMITS });
const statuses = async (count, login, url) => {
  const all = [];
  for (let call = 0; call < count; call++) all.push((await city.call(login, url)).status);
  return all;
};

test('the public exports 10,000 rows and is refused one more', async () => {
  await city.upload('station', csv([...lines('PUB', 10_000), ...lines('PUX', 1)]));
  expect(cellsOf(await city.get(null, PUBLIC_LIST, { Barcode: 'PUB', isExport: true }))).toHaveLength(10_001);
  expect(await city.call(null, `${PUBLIC_LIST}?Barcode=PU&isExport=true`)).toMatchObject({
    status: 400,
    body: { Message: expect.stringContaining('上限 10000 条') },
  });
});

test('exports are limited more tightly than other calls', async () => {
  expect(
    await statuses(PUBLIC_LIMITS.exports + 1, null, `${PUBLIC_LIST}?Barcode=PUX&isExport=true`),
  ).toContain(429);
  expect((await city.call(null, `${PUBLIC_LIST}?Barcode=PUX`)).status).toBe(200);
});

test('calls past the limit are told when to come back, and signed-in users at that address are not held up', async () => {
  await statuses(PUBLIC_LIMITS.calls, null, '/api/samr/DropDown/cylindertype');
  const { status, headers, body } = await city.call(null, `${PUBLIC_LIST}?Barcode=PUX`, {
    headers: { 'x-forwarded-for': '192.0.2.1' },
  });
  expect([status, body.code, Number(headers.get('retry-after')) > 0]).toEqual([429, 'tooManyRequests', true]);
  expect((await city.call('station', LIST)).status).toBe(200);
});
