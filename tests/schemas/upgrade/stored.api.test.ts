/**
 * One small city as the release of migration 0025 stored it: its embedded data folder, without the spent part of the
 * write-ahead log, a backup of that, its --schemas folder, and the secrets that its users hold. It has rows that later
 * rules refuse. Every later release must open it, so none of these files is ever made again.
 */
import { readFileSync } from 'node:fs';
import { map, mapValues, omit, pickBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { findAccountByLogin } from '../../../plugins/login/server/accounts.ts';
import { codeOf, useAccounts } from '../../support/accounts.ts';
import { LIST, scratchFolder, useCity } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { contentsOf, withStorage } from '../../support/database-contents.ts';
import { csv, line } from '../../support/ledger.ts';
import { useOffice } from '../../support/workflows.ts';
import { ticketOf } from '../../support/partners.ts';
import { filled, fromNow, useScales } from '../../support/filling-records.ts';
import { STORED, unpackStoredFolder } from '../../support/released.ts';

const schemas = `${STORED}-schemas`;
const secrets = JSON.parse(readFileSync(`${STORED}-secrets.json`, 'utf8'));

/** These record when the later migrations ran, which differs between the folder and the backup. */
const VARYING = ['qiping.migration', 'cylinder_past', 'data_issue'];
/** Each has a key of its own, and a restore ends sign-ins. */
const ENCRYPTED = ['qiping.account', 'qiping.host', 'partner'];
const SIGN_INS = ['qiping.session', 'spent_ticket', 'station_token'];

const data = scratchFolder();
const city = useCity({
  folder: schemas,
  staysWhole: true,
  fill: (copy) =>
    expect(qiping(copy, 'restore', `${STORED}.backup`, '--schemas', schemas)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('3848 rows and 13 files'),
    }),
});
const [accounts, office, scales] = [useAccounts(city), useOffice(city), useScales(city)];

test('the folder opens with every row and file, and holds what its backup gives', async () => {
  unpackStoredFolder(data);
  const before = await withStorage({ data }, contentsOf);
  const [opened, restored] = [
    await withRuntime({ data, schemas }, contentsOf),
    await contentsOf(city.runtime),
  ];
  const counts = ({ tables }) => mapValues(tables, 'length');
  expect(counts(before)).toMatchObject({ cylinder: 60, filling: 85, local_lift: 5 });
  const countNow = (table) => counts(opened)[table] ?? counts(opened)[`qiping.${table}`];
  const kept = omit(counts(before), 'migration', 'folder_migration');
  const shrunk = pickBy(kept, (count, table) => !(countNow(table) >= count));
  expect(shrunk).toEqual({});
  expect([opened.files, restored.files]).toEqual([before.files, before.files]);
  expect(omit(counts(restored), SIGN_INS)).toEqual(omit(counts(opened), SIGN_INS));
  const differing = [...VARYING, ...ENCRYPTED, ...SIGN_INS];
  expect(omit(restored.tables, differing)).toEqual(omit(opened.tables, differing));
  const inTheClear = (contents) =>
    Object.keys(pickBy(secrets, (secret) => JSON.stringify(contents).includes(secret)));
  expect([before, opened, restored].map(inTheClear)).toEqual([
    ['secondFactor', 'partnerKey', 'wechatSecret'],
    [],
    [],
  ]);
  expect(restored.shape).toEqual(opened.shape);
});

test('its users sign in, and go on working', async () => {
  expect((await accounts.signIn('station')).stationCode).toBe('S0001');
  // The city has barcodes and guids of the kind that the tests' helpers count out.
  const barcode = 'UPGRADED';
  expect((await city.upload('station', csv([line(barcode)]))).body.accepted).toBe(1);
  const [{ verdicts }] = await scales.fillings(filled(barcode, fromNow(-10), { fillingGuid: barcode }));
  expect(verdicts).not.toContain('noArchive');
  expect(await scales.listed(barcode)).toHaveLength(1);
});

test("the folder's fields and pages, a designed page and a saved view are there", async () => {
  expect(await city.row('station', 'GasCylinder/CylinderList', { barcode: 'BJ101' })).toMatchObject({
    localSeal: 'F-1',
  });
  const licences = await city.get('admin', '/api/data/GasCylinder/Licences', { Medium: '液化石油气' });
  expect(licences.totalCount).toBeGreaterThan(0);
  expect((await city.get('cityAdmin', '/api/pages/Regulatory/Made')).title).toBe('自建页面');
  const { personal } = await city.get('district', '/api/pages/GasCylinder/CylinderList');
  expect(personal.saved).toMatchObject([{ name: '我的', query: 'Barcode=BJ' }]);
});

test("a second factor and a partner's key still let their holders in", async () => {
  const { challenge } = await accounts.signIn('two');
  const json = { challenge, secondFactor: codeOf(secrets.secondFactor, 1) };
  expect(await city.post(null, `${AUTH}/login`, json)).toMatchObject({ succeded: true });
  const token = ticketOf(secrets.partnerKey, 'province', 'city');
  expect(await city.post(null, `${AUTH}/ProviceLogin`, { token })).toMatchObject({ succeded: true });
});

test('the rows that later rules refuse are listed for their regulator, and an unsafe one gets no permit', async () => {
  const { list } = await city.get('city', '/api/data/Regulatory/DataIssues', { CountPerPage: 500 });
  expect(map(list, 'recordLabel')).toEqual(
    expect.arrayContaining([
      'BJ101',
      'bj101',
      'SERIAL1',
      'HEAVY',
      expect.stringMatching(/^V1 /),
      '张伟',
      'Zhang',
      'zhang',
    ]),
  );
  expect(await scales.refusal('FAILED')).toContain('failedCheck');
  expect(await scales.refusal('BJ101')).toContain('scrapped');
  expect(await scales.permit('oldname')).toMatchObject({ maxWeight: 14.9 });
});

test('cylinders whose barcodes differ only in case are both kept', async () => {
  const { list } = await city.get('station', LIST, { Barcode: 'BJ101' });
  expect(map(list, 'barcode').sort()).toEqual(['BJ101', 'bj101']);
});

test('rows that differ in letter case alone are listed, err on the safe side, and can be corrected', async () => {
  const issues = await city.sql(`select record_label from data_issue where problem like '%大小写%'`);
  expect(map(issues, 'record_label')).toEqual(expect.arrayContaining(['BJ101', 'bj101', 'Zhang', 'zhang']));
  const logins = await Promise.all(
    ['Zhang', 'zhang', 'ZHANG'].map((name) => findAccountByLogin(city.runtime, name)),
  );
  expect(map(logins, 'login')).toEqual(['Zhang', 'zhang', undefined]);

  // One of the two is scrapped.
  for (const barcode of ['BJ101', 'bj101', 'Bj101']) {
    expect(await scales.refusal(barcode)).toContain('scrapped');
    expect(String((await city.call(null, `/q/${barcode}`)).body)).toContain('请勿使用');
  }
  const [{ barcode }] = await city.sql(
    `select barcode from cylinder where upper(barcode) = 'BJ101' and cylinder_status = 0`,
  );
  const retag = { cylinderBarcode: barcode, newBarcode: 'BJ102X', reason: '重复' };
  const { id } = await office.done('station', 'Register/UpdateApply', 'retag', retag);
  await office.done('city', 'Register/UpdateApply', 'approve', { id });
  expect((await scales.permit('bj102x')).cylinder).not.toBeNull();
  expect(await city.sql('select barcode from cylinder where barcode ilike $1', 'bj101')).toHaveLength(1);
});

test('a tare of 165 is listed, is not told to a scale, and hides no overfill', async () => {
  const [{ id, barcode }] = await city.sql('select id, barcode from cylinder where self_weight = 165');
  expect(
    await city.sql(`select detail from data_issue where record_id = $1 and problem like '空瓶重量%'`, id),
  ).toEqual([{ detail: 'YSP35.5, 165 kg' }]);
  expect((await scales.permit(barcode)).cylinder.tare).toBeNull();
  const weighed = (minutes, endWeight) =>
    scales.judge(
      filled(barcode, fromNow(minutes), {
        fillingGuid: `HEAVY${minutes}`,
        selfWeight: 165,
        beginWeight: 0,
        fillingWeight: 0,
        endWeight,
      }),
    );
  expect(await weighed(-3000, 31)).not.toContain('overWeight');
  expect(await weighed(-100, 36.5)).toContain('overWeight');
  await office.done('city', 'GasCylinder/CylinderList', 'edit', { id, cylinderRemark: '待复称' });
});

test('a YSP-15 has its limit, and is no other spec than a YSP35.5', async () => {
  const { maxWeight, reasons } = await scales.permit('OLDNAME', { cylinderSpec: 'YSP35.5' });
  expect([maxWeight, reasons.includes('specDiffer')]).toEqual([14.9, false]);
  expect(await scales.refusal('OLDNAME', { cylinderSpec: 'YSP-50' })).toContain('specDiffer');
});
