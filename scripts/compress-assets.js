import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';

/**
 * Puts a gzip and a Brotli copy beside each file, which the server sends in its place.
 * @param {string} folder
 */
export async function compressAssets(folder) {
  for (const file of await readdir(folder, { withFileTypes: true })) {
    if (file.isDirectory()) continue;
    const path = join(folder, file.name);
    const content = await readFile(path);
    await writeFile(`${path}.gz`, gzipSync(content, { level: 9 }));
    await writeFile(
      `${path}.br`,
      brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }),
    );
  }
}
