/** Jobs in real server processes. */
import { afterEach, beforeAll, expect, test } from 'vitest';
import { useCopy } from '../../../support/city.ts';
import { qiping, serving } from '../../../support/command.ts';
import { ended } from '../../../support/jobs.ts';
import { csv, lines } from '../../../support/ledger.ts';

const ROWS = 20_000;
const copy = useCopy();
const servers = [];
let token;
beforeAll(() => void (token = qiping(copy, 'token', 'station').stdout.trim()));
afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop())));

const start = async () => servers[servers.push(await serving(copy)) - 1];
const call = async ({ origin }, url, init = {}) =>
  (await fetch(origin + url, { ...init, headers: { authorization: `Bearer ${token}` } })).json();
const stored = async (server, prefix) =>
  (await call(server, `/api/samr/Cylinder/list?Barcode=${prefix}`)).totalCount;

/** Gives the job's address once it has begun to store rows. */
async function importing(server, prefix) {
  const body = new FormData();
  body.set('file', new Blob([csv(lines(prefix, ROWS))]), 'ledger.csv');
  const { id } = await call(server, '/api/import/cylinder?isBackground=true', { method: 'POST', body });
  const url = `/api/jobs/${id}`;
  await expect.poll(async () => (await call(server, url)).step, { timeout: 120_000 }).toBe('saving');
  return url;
}

test.each(['SIGKILL', 'SIGTERM'])(
  'an import that %s cuts off is done once by the next server',
  async (signal) => {
    const first = await start();
    const url = await importing(first, signal);
    await first.stop(signal);
    const next = await start();
    expect((await ended(() => call(next, url), 180_000)).reply).toEqual({
      accepted: ROWS,
      unchanged: 0,
      rejected: [],
    });
    expect(await stored(next, signal)).toBe(ROWS);
  },
);

test.runIf(process.env.DATABASE_URL)(
  'a second server shows, cancels and runs again what the first has begun',
  async () => {
    const first = await start();
    const second = await start();
    const url = await importing(first, 'BOTH');
    expect((await call(second, `${url}/cancel`, { method: 'POST' })).state).toBe('cancelled');
    await first.stop();
    expect(await stored(second, 'BOTH')).toBe(0);
    await call(second, `${url}/retry`, { method: 'POST' });
    expect((await ended(() => call(second, url), 180_000)).reply.accepted).toBe(ROWS);
  },
);
