import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { maxBy } from 'lodash-es';

const DEBIAN = '/usr/lib/postgresql';
const bin = existsSync(DEBIAN) && join(DEBIAN, maxBy(readdirSync(DEBIAN), parseFloat), 'bin');

/** These tests are run once, beside those on the server in DATABASE_URL. */
export const hasClusters = Boolean(process.env.DATABASE_URL && bin);

/** PostgreSQL refuses to run as root. */
async function asOwner(...words) {
  const [command, ...args] = process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--', ...words] : words;
  return (await promisify(execFile)(command, args, { cwd: '/' })).stdout.trim();
}

/** A PostgreSQL server of the test's own, on a socket in its folder. With `primary`, a streaming replica of that one. */
export async function startCluster({ primary = undefined, within = '/tmp' } = {}) {
  const folder = await asOwner('mktemp', '-d', `${within}/qiping-cluster.XXXXXX`);
  const data = join(folder, 'data');
  const control = (...args) =>
    asOwner(join(bin, 'pg_ctl'), '-D', data, '-l', join(folder, 'log'), '-w', ...args);
  const cluster = {
    folder,
    url: `postgres://postgres@localhost/postgres?host=${folder}`,
    start: () => control('-o', `-k ${folder} -c listen_addresses= -c fsync=off`, 'start'),
    stop: (mode = 'fast') => control('-m', mode, 'stop'),
    sql: (text) => asOwner(join(bin, 'psql'), '-XAtc', text, cluster.url),
    remove: () => Promise.allSettled([cluster.stop('immediate')]).then(() => asOwner('rm', '-r', folder)),
  };
  await (primary
    ? asOwner(join(bin, 'pg_basebackup'), '-D', data, '-d', primary.url, '-RN', '-c', 'fast')
    : asOwner(
        join(bin, 'initdb'),
        '-D',
        data,
        ...'-N -U postgres -A trust -E UTF8 --locale C.UTF-8'.split(' '),
      ));
  await cluster.start();
  return cluster;
}
