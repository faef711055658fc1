import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { noop } from 'lodash-es';
import { S3mini } from 's3mini';
import { afterAll, beforeAll, vi } from 'vitest';
import { scratchFolder } from './city.ts';

export const hasWeed = spawnSync('weed', ['version']).status === 0;

const [accessKey, secretKey] = ['test-access', 'test-secret'];

export const envOf = (url) => ({
  QIPING_S3_URL: url,
  QIPING_S3_ACCESS_KEY: accessKey,
  QIPING_S3_SECRET_KEY: secretKey,
});

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A SeaweedFS of this file's own. Gives the function that makes a bucket in it, and gives that bucket's settings. */
export function useBuckets() {
  const folder = scratchFolder();
  let weed, exited, origin;
  beforeAll(async () => {
    const identities = [{ name: 'test', credentials: [{ accessKey, secretKey }], actions: ['Admin'] }];
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
    const names = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [
      `${part}.port`,
      `${part}.port.grpc`,
    ]);
    const ports = await freePorts(names.length);
    const options = {
      ...Object.fromEntries(names.map((name, index) => [name, ports[index]])),
      dir: folder,
      ip: '127.0.0.1',
      s3: true,
      's3.config': 's3.json',
      's3.port.iceberg': 0,
      's3.localSocket': 's3.sock',
      'filer.localSocket': 'filer.sock',
      'master.telemetry': false,
      'master.peers': 'none',
      'master.volumeSizeLimitMB': 1024,
      'volume.max': 100,
    };
    const flags = Object.entries(options).map(([name, value]) => `-${name}=${value}`);
    weed = spawn('weed', ['server', ...flags], { cwd: folder, stdio: 'ignore' });
    exited = once(weed, 'exit');
    origin = `http://127.0.0.1:${ports[0]}`;
  });
  afterAll(() => (weed.kill('SIGKILL'), exited));

  return async (name) => {
    const endpoint = `${origin}/${name}`;
    const bucket = new S3mini({
      endpoint,
      accessKeyId: accessKey,
      secretAccessKey: secretKey,
      region: 'us-east-1',
    });
    await vi.waitUntil(
      async () => {
        await bucket.createBucket().catch(noop);
        return (await bucket.bucketExists().catch(noop)) && bucket.putObject('not ours', 'x').catch(noop);
      },
      { timeout: 90_000, interval: 200 },
    );
    return envOf(endpoint);
  };
}
