/** Stored files, in the data folder and in a bucket. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { chunk, noop, range } from 'lodash-es';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { modulesOf } from '../../../../app/project.ts';
import { readArchive, writeArchive } from '../../../../engine/server/backup/archive.ts';
import { backUp } from '../../../../engine/server/backup/back-up.ts';
import { openBackup, restoreFrom } from '../../../../engine/server/backup/restore.ts';
import { readMigrations } from '../../../../engine/server/database/migration-scripts.ts';
import { bucketSettings } from '../../../../engine/server/files/bucket-settings.ts';
import { openBucketBackend } from '../../../../engine/server/files/bucket-backend.ts';
import { envOf, hasWeed, useBuckets } from '../../../support/bucket.ts';
import { scratchFolder, useCity, useCopy, writeSchemas } from '../../../support/city.ts';
import { withStorage } from '../../../support/database-contents.ts';
import { PDF, useOffice } from '../../../support/workflows.ts';
import { openFileStore } from '../../../../engine/server/files/open-file-store.ts';

const scratch = scratchFolder();
const makeBucket = hasWeed && useBuckets();
const city = useCity();
const office = useOffice(city);
const UPLOAD = '/api/forms/Register/Scrap/add?Field=documents';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const filesIn = (store) => vi.spyOn(city.runtime, 'files', 'get').mockReturnValue(store);
const apply = async (key) =>
  city.act('station', 'Register/StopApply', 'stop', {
    cylinderBarcode: (await office.cylinder()).barcode,
    reason: '锈蚀',
    documents: [key],
  });

function behavesAsAStore(open) {
  test('gives back what it was given, small, empty or large', async () => {
    const store = await open('kept');
    const [large, path] = [randomBytes(20 * 2 ** 20), join(scratch, 'large')];
    writeFileSync(path, large);
    const keys = [
      await store.put('图', 'png'),
      await store.put('', 'json'),
      await store.putFile(path, 'xlsx'),
    ];
    expect(await store.get(keys[0])).toEqual({ content: Buffer.from('图'), mediaType: 'image/png' });
    expect((await store.get(keys[1])).content).toHaveLength(0);
    expect((await buffer(await store.stream(keys[2]))).equals(large)).toBe(true);
    expect(await store.keys()).toEqual(new Set(keys));

    await store.remove(keys[2]);
    await store.remove(keys[2]);
    expect([await store.has(keys[0]), await store.has(keys[2])]).toEqual([true, false]);
    await expect(store.stream(keys[2])).rejects.toMatchObject({ status: 404 });
  });

  test('has nothing of a write that broke off, and keeps what was there', async () => {
    const store = await open('broken');
    const key = await store.put('whole', 'png');
    async function* broken() {
      yield Buffer.from('wh');
      throw new Error('broken');
    }
    for (const name of [key, 'new.png'])
      await expect(store.putAs(name, { size: 5, stream: Readable.from(broken()) })).rejects.toThrow('broken');
    expect([String((await store.get(key)).content), [...(await store.keys())]]).toEqual(['whole', [key]]);
  });

  test('takes no path for a key', async () => {
    const store = await open('paths');
    const key = await store.put('x', 'png');
    for (const name of ['', '..', `../paths/${key}`, `${key}?acl`]) {
      expect(await store.has(name)).toBe(false);
      await expect(store.get(name)).rejects.toMatchObject({ status: 404 });
    }
    await expect(store.put('x', 'png/../../x')).rejects.toThrow('No file can be stored');
  });

  test('holds the files of forms', async () => {
    const store = await open('forms');
    filesIn(store);
    const key = await office.document(PDF);
    expect(await store.keys()).toEqual(new Set([key]));
    const { id } = (await apply(key)).body;
    const { url } = await city.get('station', '/api/pages/Register/StopApply');
    expect(await city.get('station', url, { FileRow: id })).toEqual(PDF);
    expect((await apply(`${'0'.repeat(64)}.pdf`)).body.Message).toContain('文件不存在');
  });
}

describe('the folder', () => {
  const open = (name) => openFileStore(join(scratch, name), {});
  behavesAsAStore(open);

  test('shows a file only once it is whole', async () => {
    const [store, stream, drafts] = [await open('slow'), new PassThrough(), join(scratch, 'slow/.drafts')];
    const writing = store.putAs('a.png', { size: 4, stream });
    stream.write('ha');
    await expect.poll(() => readFileSync(join(drafts, readdirSync(drafts)[0]), 'utf8')).toBe('ha');
    expect([await store.has('a.png'), (await store.keys()).size]).toEqual([false, 0]);
    stream.end('lf');
    await writing;
    expect([String((await store.get('a.png')).content), readdirSync(drafts)]).toEqual(['half', []]);
  });

  test('mends a short file when it is uploaded again', async () => {
    const store = await open('short');
    const key = await store.put('whole', 'png');
    writeFileSync(join(scratch, 'short', key), 'wh');
    await store.put('whole', 'png');
    expect(String((await store.get(key)).content)).toBe('whole');
  });

  test('clears away the old drafts of killed processes', async () => {
    const drafts = writeSchemas(join(scratch, 'swept/.drafts'), { old: 'x', young: 'x' });
    utimesSync(join(drafts, 'old'), 0, 0);
    await open('swept');
    expect(readdirSync(drafts)).toEqual(['young']);
  });
});

describe.runIf(hasWeed)('a bucket', () => {
  const empty = useCopy(noop);
  const open = async (name) => openFileStore(join(scratch, 'unused'), await makeBucket(name));
  behavesAsAStore(open);

  test('lists more files than one call gives', async () => {
    const store = await open('many');
    for (const numbers of chunk(range(1010), 50))
      await Promise.all(numbers.map((number) => store.put(String(number), 'json')));
    expect((await store.keys()).size).toBe(1010);
  });

  test('is refused at the start if it is not there, or the keys are wrong', async () => {
    const env = await makeBucket('locked');
    for (const wrong of [{ QIPING_S3_SECRET_KEY: 'wrong' }, { QIPING_S3_URL: `${env.QIPING_S3_URL}2` }])
      await expect(openFileStore(scratch, { ...env, ...wrong })).rejects.toThrow('There is no bucket');
  });

  test('takes the files of a restore, and gives them to a backup', async () => {
    for (const [name, value] of Object.entries(await makeBucket('moved'))) vi.stubEnv(name, value);
    const stored = 'tests/samples/stored/0025';
    const modules = modulesOf({ schemas: `${stored}-schemas` }).map(readMigrations);
    const backup = await openBackup(`${stored}.backup`, modules);
    const again = join(scratch, 'again');
    await withStorage(empty, async ({ database, files }) => {
      await restoreFrom(backup, database.sql, files, false);
      await writeArchive(again, (add) => backUp(database.sql, files, add));
    });
    const savedIn = async (path) => {
      const found = {};
      for await (const { name, stream } of readArchive(path))
        if (name.startsWith('files/')) found[name] = (await buffer(stream)).toString('base64');
      return found;
    };
    expect(Object.keys(await savedIn(again))).toHaveLength(13);
    expect(await savedIn(again)).toEqual(await savedIn(backup.path));
    expect(existsSync(join(empty.data, 'files'))).toBe(false);
  });
});

describe('storage that is down', () => {
  let answer, env;
  const storage = createServer((request, reply) => answer(request, reply));
  beforeAll(async () => {
    await once(storage.listen(0, '127.0.0.1'), 'listening');
    env = envOf(`http://127.0.0.1:${storage.address().port}/files`);
  });
  afterAll(() => storage.close().closeAllConnections());

  test.each([
    ['hangs up', (request) => request.socket.destroy()],
    ['fails', (_, reply) => reply.writeHead(500).end()],
  ])('and %s lets the server start, and is a 503 where a file is needed', async (_, fault) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(noop);
    vi.spyOn(console, 'error').mockImplementation(noop);
    const key = await office.document();
    answer = fault;
    filesIn(await openFileStore(scratch, env));
    expect(warn).toHaveBeenCalledWith(
      expect.stringContaining(`The file storage at ${env.QIPING_S3_URL} failed`),
    );
    for (const reply of [await office.send('station', UPLOAD, PDF), await apply(key)])
      expect(reply).toMatchObject({
        status: 503,
        body: { Message: expect.stringContaining('文件存储暂时不可用') },
      });
  });

  test('for a moment is asked again, with the whole file', async () => {
    answer = (_, reply) => reply.end('<ListBucketResult></ListBucketResult>');
    const store = await openFileStore(scratch, env);
    const [statuses, bodies] = [[503, 500, 200, 503, 200], []];
    answer = async (request, reply) => {
      bodies.push(String(await buffer(request)));
      reply.writeHead(statuses.shift()).end();
    };
    expect(await store.has(await store.put('图', 'png'))).toBe(true);
    expect(bodies).toEqual(['图', '图', '图', '', '']);
  });

  test.each([
    [301, { 'x-amz-bucket-region': 'cn-north-1' }, '', 'QIPING_S3_REGION=cn-north-1'],
    [
      400,
      {},
      '<Code>AuthorizationHeaderMalformed</Code><Region>eu-west-1</Region>',
      'QIPING_S3_REGION=eu-west-1',
    ],
    [403, {}, '<Code>RequestTimeTooSkewed</Code>', 'clock'],
    [403, { date: new Date(0).toUTCString() }, '', 'clock'],
  ])('is told from a wrong region or clock: %s %j %s', async (status, headers, error, advice) => {
    answer = (_, reply) => reply.writeHead(status, headers).end(`<Error>${error}</Error>`);
    await expect(openFileStore(scratch, env)).rejects.toThrow(advice);
  });

  test('is not waited for without end, and a download that it cuts off is an error', async () => {
    vi.spyOn(console, 'warn').mockImplementation(noop);
    answer = noop;
    const impatient = await openBucketBackend(bucketSettings(env), 0.1);
    await expect(impatient.has('a.png')).rejects.toThrow('no answer in 0.1 s');
    answer = (_, reply) => reply.end();
    const store = await openFileStore(scratch, env);
    answer = (request, reply) =>
      reply.writeHead(200, { 'content-length': 9 }).write('half', () => request.socket.end());
    await expect(store.get('a.png')).rejects.toThrow('The file storage');
  });

  test('half a setting is refused, and so is an address with more than a bucket', () => {
    expect(bucketSettings({ AWS_ACCESS_KEY_ID: 'x' })).toBeUndefined();
    expect(() => bucketSettings({ ...env, QIPING_S3_SECRET_KEY: '' })).toThrow(
      'also set QIPING_S3_SECRET_KEY',
    );
    for (const url of ['files', `${env.QIPING_S3_URL}/sub`, env.QIPING_S3_URL.replace('//', '//me:secret@')])
      expect(() => bucketSettings(envOf(url))).toThrow('takes the address of a bucket');
  });
});
