/**
 * One small city as release 0019 stored it: its embedded data folder, with the spent part of the write-ahead log
 * blanked, and a backup of that. Every later release must open both, so neither is ever made again.
 */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { omit } from 'lodash-es';
import { expect, test } from 'vitest';
import { withPlatform } from '../../app/commands/command.ts';
import { useAccounts } from '../support/accounts.ts';
import { scratchFolder, useCity } from '../support/city.ts';
import { qiping } from '../support/command.ts';
import { contentsOf } from '../support/contents.ts';
import { useOffice } from '../support/office.ts';
import { filled, fromNow, useScales } from '../support/scale.ts';

const STORED = 'tests/samples/stored/0019';

const data = scratchFolder();
const city = useCity({
  staysWhole: true,
  fill: (copy) =>
    expect(qiping(copy, 'restore', `${STORED}.backup`)).toMatchObject({
      stdout: expect.stringContaining('3437 rows and 13 files'),
      stderr: '',
    }),
});
const [accounts, office, scales] = [useAccounts(city), useOffice(city), useScales(city)];

test('the folder opens, and holds what its backup gives', async () => {
  execFileSync('tar', ['x'], {
    cwd: data,
    input: brotliDecompressSync(readFileSync(`${STORED}-folder.tar.br`)),
  });
  const [opened, restored] = [await withPlatform({ data }, contentsOf), await contentsOf(city.platform)];
  expect([opened.tables.cylinder.length, opened.tables.filling.length]).toEqual([49, 80]);
  // Later migrations ran at different times in the two.
  expect(omit(restored, 'tables.migration')).toEqual(omit(opened, 'tables.migration'));
});

test('its users sign in, and go on working', async () => {
  expect((await accounts.signIn('station')).stationCode).toBe('S0001');
  const { barcode } = await office.cylinder();
  expect(await scales.judge(filled(barcode, fromNow(-10)))).not.toContain('noArchive');
  expect(await scales.listed(barcode)).toHaveLength(1);
});
