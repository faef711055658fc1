/** Makes the empty database that the embedded one starts from. Running initdb takes four times as long as unpacking it. */
import { Buffer } from 'node:buffer';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';

const root = join(import.meta.dirname, '..');

/** @returns {Promise<Buffer>} A gzipped tar of the data folder. It is kept between builds, for each version of PGlite. */
async function readEmptyDatabase() {
  const { dependencies } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  const cached = join(
    root,
    `node_modules/.cache/qiping/pglite-${dependencies['@electric-sql/pglite']}.tar.gz`,
  );
  if (!existsSync(cached)) {
    // initdb writes the machine's time zone into the settings.
    process.env.TZ = 'UTC';
    const database = await PGlite.create();
    const dump = await database.dumpDataDir('gzip', true);
    await database.close();
    await mkdir(dirname(cached), { recursive: true });
    await writeFile(cached, Buffer.from(await dump.arrayBuffer()));
  }
  return readFile(cached);
}

/** @type {import('vite').Plugin} */
export const emitEmptyDatabase = {
  name: 'empty-database',
  async generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'empty-database.tar.gz', source: await readEmptyDatabase() });
  },
};
