import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { phrase } from '../../schema/phrase.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { Refusal } from '../refusal.ts';
import { MAX_LINES, tooManyRows } from './sheet.ts';

const openZip = promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer);

function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  return new Promise((resolve, reject) => {
    zip.on('entry', (entry: Entry) => entries.push(entry));
    zip.on('end', () => resolve(entries)).on('error', reject);
  });
}

async function countFilledRows(xml: Readable): Promise<void> {
  let count = 0;
  for await (const text of xml.setEncoding('latin1') as AsyncIterable<string>) {
    count += text
      .split('</row>')
      .slice(0, -1)
      .filter((row) => /<\/(v|is)>/.test(row)).length;
    if (count > MAX_LINES) throw tooManyRows();
  }
}

/**
 * Refuses an .xlsx that unpacks to too much, before the reader builds it all in memory.
 * Unpacking each entry as a stream also makes yauzl hold it to the size that it declares.
 */
export async function checkArchive(bytes: Buffer): Promise<void> {
  const zip = await openZip(bytes, {});
  const entries = await entriesOf(zip);
  const limit = UPLOAD_LIMITS.unpackedMegabytes;
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limit * 2 ** 20) {
    throw new Refusal('tooLarge', phrase('文件解压后超过 {limit} MB，请拆分后分批导入', { limit }));
  }
  const open = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  for (const entry of entries) await countFilledRows(await open(entry));
}
