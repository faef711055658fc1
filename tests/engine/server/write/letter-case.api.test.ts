/** A code is the same in any letter case, and a QR label's address stands for its barcode. */
import { CompiledQuery, sql } from 'kysely';
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { operatorContext } from '../../../../app/install.ts';
import { queryRows } from '../../../../engine/server/database/database.ts';
import { countSql } from '../../../../engine/server/query/query.ts';
import { buildFactsSql } from '../../../../plugins/filling/server/facts-sql.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { useAccounts } from '../../../support/accounts.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../../support/city.ts';
import { csv, line } from '../../../support/ledger.ts';
import { checked, filled, fromNow, useScales } from '../../../support/filling-records.ts';

const city = useCity({
  schemas: { 'region.json': { settings: { publicitySite: 'https://gas.example.gov.cn/show/' } } },
});
const [accounts, scales] = [useAccounts(city), useScales(city)];
const register = async (...rows) => (await city.upload('station', csv(rows))).body;
const phonePage = async (path) => String((await city.call(null, path)).body);
const retag = async (cylinderBarcode, newBarcode) =>
  city.act('station', 'Register/UpdateApply', 'retag', { cylinderBarcode, newBarcode, reason: '损坏' });

describe('letter case', () => {
  test('a file may not hold one barcode or serial number in two spellings', async () => {
    const reply = await register(
      line('Lc100'),
      line('LC100', { 产品编号: 'other' }),
      line('LC101', { 产品编号: 'lC100' }),
    );
    expect(reply).toMatchObject({ accepted: 1, rejected: [{}, {}] });
    expect(map((await city.get('city', LIST, { Barcode: 'lc10' })).list, 'barcode')).toEqual(['Lc100']);
  });

  test('another spelling of a stored row is unchanged, and of its barcode alone is refused', async () => {
    expect(await register(line('lc100'))).toMatchObject({ accepted: 0, unchanged: 1 });
    expect(await register(line('LC100', { 产品编号: 'new' }))).toMatchObject({ accepted: 0, rejected: [{}] });
    expect(await register(line('LC102', { 产品编号: 'LC100' }))).toMatchObject({
      accepted: 0,
      rejected: [{}],
    });
  });

  test('a scale gets the same permit and verdicts, and its records count together', async () => {
    expect(await scales.permit('lc100')).toMatchObject({ barcode: 'Lc100', allowed: true, maxWeight: 14.9 });
    await scales.checks(checked('LC100', fromNow(-9)));
    const records = [filled('lc100', fromNow(-8)), filled('LC100', fromNow(-4))];
    expect(map(await scales.fillings(records), 'verdicts')).toEqual([[], []]);
    expect(await scales.listed('LC100')).toMatchObject([
      { cylinderBarcode: 'Lc100' },
      { cylinderBarcode: 'Lc100' },
    ]);
    expect(
      await city.sql(`select is_top_up from filling where cylinder_barcode = 'Lc100' order by begin_time`),
    ).toEqual([{ is_top_up: false }, { is_top_up: true }]);
    expect(await phonePage('/q/LC100')).toMatch(/可以使用.*气瓶条码 Lc100/s);
  });

  test('records from before the archive are one barcode, and join the cylinder', async () => {
    await scales.fillings([filled('lc200', fromNow(-200)), filled('Lc200', fromNow(-100))]);
    const unfiled = () => city.row('city', 'GasCylinder/NoArchiveList', {}, { Barcode: 'lc200' });
    expect(await unfiled()).toMatchObject({ totalFillingCount: 2 });
    await register(line('LC200'));
    expect(await unfiled()).toBeUndefined();
  });

  test('an action names a cylinder in any case', async () => {
    await register(line('LC300'));
    await city.post('city', '/api/samr/CylinderFilling/RegulatorStopCylinder', {
      barcode: 'lc300',
      statusReason: '凹陷',
    });
    expect(await scales.refusal('Lc300')).toEqual(['notInUse']);
  });

  test('a replaced tag is void in any case, and another spelling is no new tag', async () => {
    await register(line('LC400'));
    expect((await retag('lc400', 'lC400')).body.Message).toContain('大小写');
    expect((await retag('lc400', 'lc100')).status).not.toBe(200);
    const { id } = (await retag('lc400', 'LC401')).body;
    expect((await city.act('city', 'Register/UpdateApply', 'approve', { id })).status).toBe(200);
    expect(await scales.refusal('lc400')).toEqual(['noArchive']);
    expect(await phonePage('/q/lc400')).toContain('这张标签已经作废');
    expect(await register(line('lc400', { 产品编号: 'reuse' }))).toMatchObject({ rejected: [{}] });
  });

  test('a login finds its account, and cannot be taken again', async () => {
    expect(await findAccountByLogin(city.runtime, 'STATION')).toMatchObject({ login: 'station' });
    const account = { loginCode: 'City', userName: '重名', kind: 'manager', role: 'manager' };
    expect((await city.act('admin', 'Setting/User', 'add', account)).status).toBe(409);
  });

  test.each([
    ['cylinder', 'barcode', 'cylinder_barcode_upper'],
    ['cylinder', 'serialNumber', 'cylinder_serial_number_upper'],
    ['filling', 'cylinderBarcode', 'upper'],
  ])('a look-up of %s.%s uses an index', async (name, field, index) => {
    const context = operatorContext(city.runtime);
    const entity = context.catalog.entities.get(name);
    const where = { kind: 'in' as const, path: [entity.fields.get(field)], values: ['lc100'] };
    const plan = await context.db.transaction().execute(async (db) => {
      await sql`set local enable_seqscan = off`.execute(db);
      // The demo has so few of these rows that reading them all would be cheaper than any look-up.
      await sql`update pg_class set reltuples = 100000 where relname in ('exemption', 'cylinder_past')`.execute(
        db,
      );
      return queryRows(db, sql`explain ${countSql({ entity, where, select: {} }, context)}`);
    });
    expect(JSON.stringify(plan)).toMatch(new RegExp(`${index}.*Index Cond: \\(upper`));
  });
});

test("a permit's look-ups by barcode all use an index", async () => {
  const query = buildFactsSql(
    ['cylinders', 'pastCylinders', 'fillings', 'exemptions', 'checks', 'inspections'],
    true,
  );
  const plan = await city.runtime.database.sql.transaction().execute(async (db) => {
    await sql`set local enable_seqscan = off`.execute(db);
    return db.executeQuery(CompiledQuery.raw(`explain ${query}`, ['LC100', 0, Date.now(), 1]));
  });
  const text = plan.rows.flatMap(Object.values).join('\n');
  expect(text).not.toMatch(/Seq Scan|Filter: .*upper\(/);
  expect(text).toMatch(/Index Cond: .*upper\(cylinder_barcode/);
});

describe('a label', () => {
  const barcode = '京Q/0001';
  const encoded = encodeURIComponent(barcode);
  test('is imported as its barcode', async () => {
    const row = line(`https://qiping.example/q/${encoded}?lang=en`, { 产品编号: 'label' });
    expect(await register(row)).toMatchObject({ accepted: 1 });
    expect(await register(row)).toMatchObject({ accepted: 0, unchanged: 1 });
  });

  test.each([
    `http://10.0.0.8:8080/q/${encoded}`,
    `https://qiping.market-regulation.example.gov.cn/q/110100/${encoded}?lang=en&from=wechat#top`,
    `HTTPS://QIPING.EXAMPLE/Q/${encoded.toLowerCase()}/`,
    `/q/1101/${encoded}`,
    `https://gas.example.gov.cn/show/1101/${encoded}`,
  ])('%s is understood in filters, permits, uploads and forms', async (Barcode) => {
    expect((await city.get('city', LIST, { Barcode })).list).toMatchObject([{ barcode }]);
    expect((await city.get(null, PUBLIC_LIST, { Barcode })).list).toMatchObject([{ barcode }]);
    expect(await scales.permit(Barcode)).toMatchObject({ barcode, maxWeight: 14.9 });
    expect((await scales.fillings(filled(Barcode, fromNow(-1))))[0].verdicts).not.toContain('noArchive');
    expect(await scales.listed(Barcode)).not.toEqual([]);
    expect((await retag(Barcode, Barcode)).body.Message).toMatch(/已经是这样|同一个条码/);
  });

  test("another site's address is a barcode as it stands, of a barcode's length", async () => {
    const foreign = 'http://tags.example/2021/0001';
    await register(line(foreign, { 产品编号: 'foreign' }));
    expect((await city.get('city', LIST, { Barcode: foreign })).list).toMatchObject([{ barcode: foreign }]);
    const [result] = await scales.fillings(filled(`${foreign}/${'9'.repeat(60)}`, fromNow(-1)));
    expect(result).toMatchObject({ status: 'refused', Message: expect.stringContaining('64') });
  });

  test('keeps its language through the publicity link', async () => {
    expect(await phonePage(`/q/1101/${encoded}?lang=en`)).toContain('lang="en"');
  });
});

test('every barcode field ignores case and takes a label, and every plate and serial number ignores case', () => {
  const fields = [...city.runtime.schemas.catalog().entities.values()].flatMap(({ name, fields: own }) =>
    [...own.values()]
      .filter(({ type }) => type === 'code')
      .map((field) => ({ ...field, path: `${name}.${field.name}` })),
  );
  const lacking = fields.filter(({ name, ignoreCase, labelPatterns }) =>
    /barcode$/i.test(name) && name !== 'vendorBarcode'
      ? !ignoreCase || !labelPatterns
      : /plate|serialNumber|vesselCode/i.test(name) && !ignoreCase,
  );
  expect(map(lacking, 'path')).toEqual([]);
});

test('failed sign-ins add up in any letter case, whether or not the account exists', async () => {
  for (const login of ['bank', 'BANK', 'Ghost', 'GHOST']) await accounts.signIn(login, { password: 'wrong' });
  expect(
    await city.sql(
      `select subject, failures from qiping.lockout where subject in ('bank', 'ghost') order by 1`,
    ),
  ).toEqual([
    { subject: 'bank', failures: 2 },
    { subject: 'ghost', failures: 2 },
  ]);
  expect(await accounts.signIn('Bank')).toMatchObject({ loginCode: 'bank' });
});
