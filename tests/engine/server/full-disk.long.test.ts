/** On a real file system of its own, which only root can mount. */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noop } from 'lodash-es';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { LIST, smallDemo, useCity } from '../../support/city.ts';
import { hasClusters, startCluster } from '../../support/cluster.ts';
import { csv, lines } from '../../support/ledger.ts';

const FULL = { status: 507, body: { code: 'diskFull', Message: expect.stringContaining('磁盘已满') } };
const PICTURE = readFileSync('app/demo/pictures/site.png');

describe.runIf(process.getuid?.() === 0)('a full disk', () => {
  let disk, cluster;
  afterAll(async () => {
    await cluster?.remove();
    execFileSync('umount', [disk]);
    rmdirSync(disk);
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });
  const city = useCity({
    async fill(copy) {
      vi.spyOn(console, 'error').mockImplementation(noop);
      vi.stubEnv('QIPING_FSYNC', undefined);
      disk = mkdtempSync('/tmp/qiping-disk-');
      execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=300m,mode=1777', 'qiping', disk]);
      cluster = hasClusters ? await startCluster({ within: disk }) : undefined;
      Object.assign(copy, { data: join(disk, 'data'), databaseUrl: cluster?.url });
      await smallDemo(copy);
    },
  });

  async function whileFull(work) {
    await city.token('station');
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize));
    await work().finally(() => rmSync(join(disk, 'ballast')));
  }
  const found = async (Barcode) => (await city.get('station', LIST, { Barcode })).totalCount;
  const health = async () => (await city.call(null, '/healthz')).status;

  test('refuses a file, and takes it whole once there is room', async () => {
    const content = Buffer.concat([PICTURE, randomBytes(100_000)]);
    const body = new FormData();
    body.set('file', new Blob([content]), 'a.png');
    const send = () =>
      city.call('station', '/api/forms/Register/Scrap/add?Field=documents', { method: 'POST', body });
    await whileFull(async () => expect(await send()).toMatchObject(FULL));
    const { key } = (await send()).body;
    expect((await city.runtime.files.get(key)).content.equals(content)).toBe(true);
  });

  test('refuses an import whole, and takes it once there is room', async () => {
    const send = () => city.upload('station', csv(lines('ROOM', 500)));
    await whileFull(async () => expect(await send()).toMatchObject(FULL));
    expect(await found('ROOM')).toBe(0);
    expect((await send()).body.accepted).toBe(500);
  });

  test('that stops the database at its log loses nothing, and needs no restart of the server', async () => {
    expect((await city.upload('station', csv(lines('KEPT', 5)))).body.accepted).toBe(5);
    await whileFull(async () => {
      // More than every segment that the log has in store.
      await expect(
        city.sql(`select pg_logical_emit_message(true, 'a', repeat('x', 100000000))`),
      ).rejects.toThrow(/No space left|Cannot reach/);
      expect((await city.call('station', LIST)).status).toBe(cluster ? 503 : 507);
    });
    // PostgreSQL gives up if its own recovery finds no room. Starting it again is its supervisor's job.
    await cluster?.stop('immediate').catch(noop);
    await cluster?.start();
    await expect.poll(health, { timeout: 60_000 }).toBe(200);
    expect(await found('KEPT')).toBe(5);
    expect((await city.upload('station', csv(lines('NEXT', 5)))).body.accepted).toBe(5);
  });
});
