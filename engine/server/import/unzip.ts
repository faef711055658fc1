import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { msg } from '../../schema/messages.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { RequestError } from '../errors.ts';
import { MAX_LINES, tooManyRows } from './sheet.ts';

const openZip = promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer);

function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  return new Promise((resolve, reject) => {
    zip.on('entry', (entry: Entry) => entries.push(entry));
    zip.on('end', () => resolve(entries)).on('error', reject);
  });
}

function checkRowCount(xml: string): void {
  const filled = xml.split('</row>').filter((row) => /<\/(v|is)>/.test(row));
  if (filled.length > MAX_LINES) throw tooManyRows();
}

/**
 * The XML parts of a zipped workbook by their paths. Refuses one that unpacks to too much, before the reader builds
 * it all in memory. Unpacking every entry also makes yauzl hold it to the size that it declares.
 */
export async function unzipXmlParts(bytes: Buffer): Promise<Map<string, Buffer>> {
  const zip = await openZip(bytes, {});
  const entries = await entriesOf(zip);
  const limit = UPLOAD_LIMITS.unpackedMegabytes;
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limit * 2 ** 20) {
    throw new RequestError('tooLarge', msg('文件解压后超过 {limit} MB，请拆分后分批导入', { limit }));
  }
  const open = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  const parts = new Map<string, Buffer>();
  for (const entry of entries) {
    const content = await buffer(await open(entry));
    if (!/\.(xml|rels)$/.test(entry.fileName)) continue;
    checkRowCount(content.toString('latin1'));
    parts.set(entry.fileName, content);
  }
  return parts;
}
