/** The commands that need no database, or only the embedded one. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder, writeSchemas } from '../../support/city.ts';
import { qiping, serving } from '../../support/command.ts';
import { LARGE_CYLINDERS, listPage } from '../../support/schemas.ts';

const scratch = scratchFolder();
const sound = writeSchemas(join(scratch, 'sound'), { 'pages/GasCylinder/Large.json': LARGE_CYLINDERS });
const faulty = writeSchemas(join(scratch, 'faulty'), {
  'pages/Test/Page.json': listPage({ columns: { barcod: {} } }),
});

describe('check', () => {
  test('names file, pointer and fix, and exits with 1', () => {
    const { status, stdout } = qiping({}, 'check', '--schemas', faulty);
    expect(status).toBe(1);
    expect(stdout).toContain(
      `${faulty}/pages/Test/Page.json#/columns/barcod: Unknown field of cylinder "barcod". Did you mean "barcode"?`,
    );
  });

  test('fails on a missing translation only when strict', () => {
    expect([
      qiping({}, 'check', '--schemas', sound).status,
      qiping({}, 'check', '--strict', '--schemas', sound).status,
    ]).toEqual([0, 1]);
  });

  test('keeps the server from starting', () => {
    expect(qiping({ data: join(scratch, 'unused') }, 'serve', '--schemas', faulty)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Did you mean "barcode"?'),
    });
  });
});

test('explain prints each value of a page with the layer that set it', () => {
  const folder = writeSchemas(join(scratch, 'layers'), {
    'regions/440902/pages/GasCylinder/CylinderList.json': {
      columns: { volume: { title: '水容积' }, selfCode: null },
    },
  });
  const { stdout } = qiping(
    {},
    'explain',
    'GasCylinder/CylinderList',
    '--region',
    '440902',
    '--schemas',
    folder,
  );
  const lines = stdout.split('\n').map((line) => line.replace(/ +/g, ' '));
  expect(lines).toEqual(
    expect.arrayContaining([
      '/source/where/category 1 <- schemas/archive/pages/GasCylinder/CylinderList.json',
      '/filters/Barcode/op "contains" <- schemas/archive/templates/cylinder-query.json',
      '/filters/BelongType/advanced false <- schemas/archive/regions/440900/templates/cylinder-list.json',
      `/columns/volume/title "水容积" <- ${folder}/regions/440902/pages/GasCylinder/CylinderList.json`,
      '/columns/volume/unit "L" <- schemas/archive/entities/cylinder.json',
    ]),
  );
  expect(stdout).not.toContain('/columns/selfCode');
});

test('the demo can be any city, and a second process on its data folder is refused', async () => {
  const embedded = { data: join(scratch, 'wuhan') };
  expect(qiping(embedded, 'demo', '--region', '999900').stderr).toContain('"999900" is not one');
  expect(qiping(embedded, 'demo', '--region', '420100', '--cylinders', '20', '--fillings', '0').status).toBe(
    0,
  );
  const server = await serving(embedded);
  const second = qiping(embedded, 'token', 'admin');
  const site = await fetch(`${server.origin}/api/site`).then((response) => response.json());
  await server.stop();
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is in use by another qiping process'),
  });
  expect(site).toMatchObject({ code: '420100', demo: true });
});
