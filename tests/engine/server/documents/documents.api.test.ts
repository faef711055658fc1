import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import jsQR from 'jsqr';
import { find, map } from 'lodash-es';
import { SaxesParser } from 'saxes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';
import { withParams } from '../../../../engine/schema/url.ts';
import { backUp } from '../../../../engine/server/backup/back-up.ts';
import { MAX_DOCUMENT_LINES } from '../../../../engine/server/documents/take-snapshots.ts';
import { unzipXmlParts } from '../../../../engine/server/import/unzip.ts';
import { readSchemaFiles } from '../../../../engine/server/read-schemas.ts';
import { startTarget } from '../../../../engine/testing/local-target.ts';
import { smokeTest } from '../../../../engine/testing/smoke.ts';
import {
  CUSTOMERS,
  DOCUMENT_FILES,
  LINES,
  ORDERS,
  useDocumentProject,
} from '../../../support/document-project.ts';
import { contractOf } from '../../../support/openapi.ts';

const app = useDocumentProject();
const { done, addOrder } = app;
const [NOTE, CARD] = [`/api/documents/${ORDERS}/note`, `/api/documents/${CUSTOMERS}/card`];

const ask = (login, Id, params = {}, language = 'en') =>
  app.call(login, withParams(NOTE, { Id, ...params }), { headers: { 'accept-language': language } });
const note = async (...args) => (await ask(...args)).body;
const block = ({ blocks }, kind) => find(blocks, { kind });
const fieldsOf = (document) =>
  Object.fromEntries(
    block(document, 'fields')
      .rows.flat()
      .map(({ title, text }) => [title, text]),
  );
const totalOf = (document) => block(document, 'totals').entries[0].text;
const deliver = (id) => done('clerk', ORDERS, 'deliver', { id });
const edit = (page, id, values) => done('admin', page, 'edit', { id, ...values });

/** Serves the project with this patch until the test ends. */
function patchSchemas(patch) {
  const { runtime } = app;
  const serve = (schemas) => runtime.configuration.rebase((runtime.schemas = schemas));
  const original = runtime.schemas;
  const files = readSchemaFiles([...runtime.modules, { folder: app.folder }]).map((file) =>
    patch[file.place] && file.file.startsWith(app.folder)
      ? { ...file, text: JSON.stringify(mergePatch(DOCUMENT_FILES[file.place], patch[file.place])) }
      : file,
  );
  const patched = original.withFiles(files);
  expect(patched.check().filter(({ severity }) => severity === 'error')).toEqual([]);
  serve(patched);
  onTestFinished(() => serve(original));
}

async function scan(url) {
  const image = await loadImage(url);
  const canvas = createCanvas(image.width, image.height).getContext('2d');
  canvas.drawImage(image, 0, 0);
  return jsQR(canvas.getImageData(0, 0, image.width, image.height).data, image.width, image.height).data;
}

/** The body of a Word file, and its texts as a strict XML parser reads them. Every part must be well formed. */
async function readWordFile(bytes) {
  const parts = await unzipXmlParts(bytes);
  for (const part of parts.values()) new SaxesParser().write(String(part)).close();
  const [xml, texts, parser] = [String(parts.get('word/document.xml')), [], new SaxesParser()];
  parser.on('text', (text) => texts.push(text));
  parser.write(xml).close();
  return { xml, texts };
}

describe('a document', () => {
  test('shows the current values as a draft until it is issued', async () => {
    const { id } = await addOrder({ margin: 3, isUrgent: true });
    const draft = await note('boss', id);

    expect(draft).toMatchObject({ title: 'Delivery note A 1', warning: 'Draft, not issued', versions: [] });
    expect(fieldsOf(draft)).toEqual({ Customer: 'Ada', Phone: '138****5678', State: 'Open', Margin: '3' });
    expect(block(draft, 'text').text).toBe('Urgent: call 138****5678');
    expect(block(draft, 'lines').rows).toEqual([['1', 'Propane', '12.50', '9']]);
    expect(totalOf(draft)).toBe('12.50');
    expect(await scan(block(draft, 'qr').picture)).toBe(`${app.origin}/Sales/Orders?Number=A%201`);
    expect(block(draft, 'signatures').signatures).toEqual([
      { title: 'Customer', caption: 'Ada' },
      { title: 'Courier', caption: '' },
    ]);

    await edit(ORDERS, id, { isUrgent: false });
    expect(block(await note('boss', id), 'text')).toBeUndefined();
  });

  test('needs its action, a row that offers it, and sound parameters', async () => {
    const [{ id }, other] = [await addOrder(), await addOrder({ number: 'unprintable' })];
    const answers = [
      [401, ask(null, id)],
      [403, ask('guest', id)],
      [403, ask('clerk', id, { Reveal: true })],
      [404, ask('clerk', other.id)],
      [404, ask('clerk', 1e9)],
      [404, ask('clerk', id, { Version: 1 })],
      [404, app.call('clerk', `/api/documents/${ORDERS}/deliver?Id=${id}`)],
      ...[{ Id: '' }, { Id: 'x' }, { Version: 2 ** 31 }, { Format: 'pdf' }, { Versoin: 1 }].map((params) => [
        400,
        ask('clerk', id, params),
      ]),
    ];
    expect(map(await Promise.all(map(answers, 1)), 'status')).toEqual(map(answers, 0));

    await deliver(id);
    patchSchemas({ 'entities/order.json': { scope: { branch: 'branchId' } } });
    expect(map([await ask('clerk', id), await ask('south', id)], 'status')).toEqual([200, 404]);
  });

  test('is revealed only with a log entry', async () => {
    const { id } = await addOrder();
    await deliver(id);
    expect(map([await note('boss', id), await note('clerk', id)], 'isRevealable')).toEqual([true, false]);

    expect(fieldsOf(await note('boss', id, { Reveal: true })).Phone).toBe('13812345678');
    const { texts } = await readWordFile(await note('boss', id, { Reveal: true, Format: 'docx' }));
    expect(texts).toContain('13812345678');
    const entries = await app.sql(
      `select login, changes from qiping.audit_log where category = 'reveal' and row_id = $1`,
      id,
    );
    expect(entries).toEqual(Array(2).fill({ login: 'boss', changes: [{ name: 'Phone', value: '' }] }));
  });

  test('is as OpenAPI describes it, and passes smoke', async () => {
    const { id } = await addOrder({ isUrgent: true, signature: await app.uploadSignature() });
    await deliver(id);
    const api = await app.get('boss', '/api/openapi.json');
    const path = '/api/documents/{group}/{page}/{action}';
    expect(api.paths[path].get.description).toContain(NOTE);
    expect(contractOf(api).faultInAnswer('get', path, await ask('boss', id))).toBeUndefined();

    const target = await startTarget(app.runtime, WEB_ROOT, await app.token('admin'));
    onTestFinished(() => target.close());
    const results = await smokeTest(target, app.runtime.schemas.catalog().pages.get(CUSTOMERS));
    expect(results).toContainEqual(
      expect.objectContaining({
        name: 'the document of card opens, and saves as a Word file',
        outcome: 'passed',
      }),
    );
  });
});

describe('an issued document', () => {
  test('keeps its values, lines, picture and wording, in each language', async () => {
    const lines = [
      { item: 'Propane', amount: 12.5 },
      { item: 'Hose', amount: 2 },
    ];
    const { id, customerId, lineIds } = await addOrder({ signature: await app.uploadSignature(1) }, lines);
    await deliver(id);
    const read = () => Promise.all(['en', 'de-AT'].map((language) => note('clerk', id, {}, language)));
    const [english, german] = await read();
    expect(english.warning).toBeUndefined();
    expect(english.issueNote).toMatch(/^Version 1, issued \d{4}-/);
    expect(german.title).toBe('Lieferschein A 1');
    expect(fieldsOf(german)).toMatchObject({ Kunde: 'Ada', State: 'Geliefert' });
    expect(block(english, 'signatures').signatures[0].picture).toBe(
      `data:image/png;base64,${readFileSync('app/demo/pictures/signature-1.png', 'base64')}`,
    );

    await done('admin', ORDERS, 'reopen', { id });
    await edit(ORDERS, id, { number: 'B 2', signature: await app.uploadSignature(2) });
    await edit(CUSTOMERS, customerId, { name: 'Grace', phone: '13900000000' });
    await edit(LINES, lineIds[0], {
      amount: 99,
      branchId: app.branches.south,
      orderId: (await addOrder()).id,
    });
    await done('admin', LINES, 'delete', { id: lineIds[1] });
    patchSchemas({
      'entities/order.json': {
        documents: { note: { title: 'Slip', blocks: { lines: null, title: { heading: 'Slip' } } } },
      },
      'dictionaries/orderState.json': { items: { delivered: { title: 'Gone' } } },
      'locales/de.json': { Customer: 'Abnehmer' },
    });

    expect(await read()).toEqual([english, german]);
  });

  test('gets a new version each time, and no statement changes an old one', async () => {
    const [{ id, lineIds }, other] = [await addOrder(), await addOrder()];
    await deliver(id);
    await edit(LINES, lineIds[0], { amount: 20 });
    await done('clerk', ORDERS, 'deliver', { ids: [id, other.id] });
    await Promise.all([deliver(id), deliver(id)]);

    const [latest, first] = [await note('clerk', id), await note('clerk', id, { Version: 1 })];
    expect(map(latest.versions, 'version')).toEqual([1, 2, 3, 4]);
    expect([latest.version, totalOf(latest)]).toEqual([4, '20.00']);
    expect([first.warning, totalOf(first)]).toEqual(['Replaced by version 4', '12.50']);
    expect((await note('clerk', other.id)).version).toBe(1);
    for (const statement of [
      'delete from qiping.issued_document',
      `update qiping.issued_document set name = ''`,
    ])
      await expect(app.sql(statement)).rejects.toThrow('append-only');
  });

  test('hides from each reader what is theirs to miss, whoever issued it', async () => {
    const lines = [
      { item: 'North', amount: 1, cost: 5 },
      { item: 'South', amount: 2, branchId: app.branches.south },
    ];
    const { id, lineIds } = await addOrder({ margin: 3, remark: 'Back door' }, lines);
    await deliver(id);
    const summary = async (login) => {
      const document = await note(login, id);
      return [fieldsOf(document), block(document, 'lines').rows, totalOf(document)];
    };
    const common = { Customer: 'Ada', Phone: '138****5678', State: 'Delivered' };
    const expected = {
      admin: [
        { ...common, Margin: '3', Remark: 'Back door' },
        [
          ['1', 'North', '1.00', '5'],
          ['2', 'South', '2.00', ''],
        ],
        '3.00',
      ],
      clerk: [{ ...common, Remark: 'Back door' }, [['1', 'North', '1.00']], ''],
      south: [common, [['2', 'South', '2.00']], ''],
    };
    for (const login in expected) expect(await summary(login), login).toEqual(expected[login]);

    for (const lineId of lineIds) await done('admin', LINES, 'delete', { id: lineId });
    await edit(ORDERS, id, { branchId: app.branches.south });
    expect(await summary('south')).toEqual(expected.south);
    expect(await summary('admin')).toEqual(expected.admin);
  });

  test('follows a restriction that is added later, and keeps one whose field is removed', async () => {
    const { id } = await addOrder({ margin: 3 });
    await deliver(id);
    patchSchemas({
      'entities/customer.json': { fields: { name: { personal: 'name' } } },
      'entities/line.json': { fields: { item: { visibleTo: ['boss'] } } },
      'entities/order.json': {
        forms: { all: { margin: null } },
        fields: { margin: null, phone: null, number: { visibleTo: ['boss'] } },
        documents: { note: { blocks: { head: null, urgent: null } } },
      },
    });

    const document = await note('clerk', id);
    expect(fieldsOf(document)).toEqual({ Customer: 'A****', Phone: '138****5678', State: 'Delivered' });
    expect([document.title, block(document, 'qr')]).toEqual(['Delivery note', undefined]);
    expect(block(document, 'lines').rows).toEqual([['1', '12.50']]);
    expect(fieldsOf(await note('boss', id)).Margin).toBe('3');
  });

  test('is issued on create by a form or an import, after its lines and automations', async () => {
    const body = new FormData();
    body.set('file', new Blob(['Name,Phone\nImported one,1\nImported two,2']), 'customers.csv');
    const reply = await app.call('admin', '/api/import/customer', { method: 'POST', body });
    expect(reply.status, JSON.stringify(reply.body)).toBe(200);
    const [{ id: imported }] = await app.sql(`select id from customer where name = 'Imported two'`);
    const added = await done('admin', CUSTOMERS, 'add', {
      name: 'Added',
      contacts: [{ name: 'Bo' }, { name: 'Al' }],
    });

    for (const [id, text, rows] of [
      [imported, 'Imported two (new)', []],
      [added, 'Added (new)', [['Bo'], ['Al']]],
    ]) {
      await edit(CUSTOMERS, id, { name: 'Renamed', contacts: [] });
      expect(await app.get('admin', CARD, { Id: id })).toMatchObject({
        version: 1,
        blocks: [{ text }, { rows }],
      });
    }
  });

  test('with too many lines refuses its write, which leaves nothing behind', async () => {
    const { id } = await addOrder();
    await app.addManyLines(id, MAX_DOCUMENT_LINES);
    expect(await app.act('clerk', ORDERS, 'deliver', { id })).toMatchObject({
      status: 400,
      body: { code: 'tooManyRows' },
    });
    expect(await app.sql('select state from orders where id = $1', id)).toEqual([{ state: 'open' }]);
    await app.sql('delete from line where order_id = $1', id);
    expect((await note('clerk', id)).versions).toEqual([]);
  });

  test('is in a backup, with a picture that no row has any more', async () => {
    const signature = await app.uploadSignature(3);
    const { id } = await addOrder({ number: 'Backed up', signature });
    await deliver(id);
    await edit(ORDERS, id, { number: 'Changed', signature: null });

    const entries = new Map();
    await backUp(app.runtime.database.sql, app.runtime.files, async (name, content) => {
      entries.set(name, typeof content === 'string' ? content : await content.stream.toArray());
    });
    const [, rows] = [...entries].find(([name]) => name.includes('issued_document'));
    expect(rows).toContain('Backed up');
    expect(rows).toContain(signature);
    expect(entries.has(join('files', signature))).toBe(true);
  });
});

test("a Word file says what the screen says, and users' text stays text in it", async () => {
  const number = '</w:t><b a="&amp;">{phone}"; x=\\/..\u202e';
  const { id } = await addOrder({ number, signature: await app.uploadSignature() }, [
    { item: 'CURRENT', amount: 1 },
  ]);
  await app.sql('update orders set remark = $1 where id = $2', 'One\u0001\u000b\uffff\r\nTwo\tThree', id);
  await deliver(id);

  const screen = await note('clerk', id);
  const { headers, body } = await ask('clerk', id, { Format: 'docx' });
  const { xml, texts } = await readWordFile(body);

  expect(fieldsOf(screen).Remark).toBe('One\nTwo\tThree');
  expect(screen.title).toContain('</w:t><b a="&amp;">{phone}');
  expect(texts).toEqual([
    block(screen, 'heading').text,
    ...block(screen, 'fields')
      .rows.flat()
      .flatMap(({ title, text }) => [title, ...text.split(/[\n\t]/)]),
    ...map(block(screen, 'lines').columns, 'title'),
    ...['1', 'CURRENT', '1.00', 'Total', '1.00', 'Scan me', 'Customer', 'Ada', 'Courier'],
    screen.issueNote,
  ]);
  expect(xml.match(/<w:tblHeader\/>|<pic:pic /g)).toEqual(['<w:tblHeader/>', '<pic:pic ', '<pic:pic ']);
  expect(headers.get('content-disposition')).toMatch(
    /^attachment; filename="document\.docx"; filename\*=UTF-8''Delivery%20note%20[\w%.]+\.docx$/,
  );
});
