/** `serve --watch`, as an implementer with an editor on one screen and the page on the other uses it. */
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { column, rows, sees, useBrowser } from '../../support/browser.ts';
import { useCity, writeSchemas } from '../../support/city.ts';
import { listPage } from '../../support/schemas.ts';

const PLACE = 'pages/GasCylinder/Mine.json';
const city = useCity({ isWatched: true, schemas: { [PLACE]: listPage() } });
const browser = useBrowser(city);

const save = (files) => writeSchemas(city.folder, files);
const errors = (page) => page.locator('.watch-errors');

test('a saved page is shown at once, and a broken one leaves the last good version under its errors', async () => {
  const page = await browser.open('admin', '/GasCylinder/Mine?PageIndex=2');
  await rows(page).first().waitFor();
  await page.evaluate(() => (globalThis.isSameDocument = true));

  const source = { entity: 'cylinder', where: { volume: 35.5 } };
  save({ [PLACE]: listPage({ source, columns: { barcode: {}, volume: { title: 'Litres' } } }) });
  await expect.poll(() => column(page, 'Litres(L)')).toEqual(Array(20).fill('35.5'));
  expect(page.url()).toContain('PageIndex=2');

  save({ [PLACE]: listPage({ columns: { barcod: {} } }) });
  await sees(errors(page), 'Mine.json#/columns/barcod: Unknown field of cylinder "barcod"');
  save({ [PLACE]: '{\n  "kind": "list"\n  "title": "<b>Mine</b>"\n}' });
  await sees(errors(page), 'line 3, column 3');
  expect(await column(page, 'Litres(L)')).toHaveLength(20);
  expect((await city.get('admin', '/api/data/GasCylinder/Mine')).list[0]).toMatchObject({ volume: 35.5 });

  const latecomer = await browser.open('admin', '/GasCylinder/Mine');
  await sees(errors(latecomer), 'line 3, column 3');

  // As Vim and JetBrains save: another file takes its name.
  save({ [`${PLACE}~`]: listPage({ title: 'Mended' }) });
  renameSync(join(city.folder, `${PLACE}~`), join(city.folder, PLACE));
  await errors(page).waitFor({ state: 'detached' });
  await page.getByRole('menuitem', { name: 'Mended' }).waitFor();
  expect(await page.evaluate(() => globalThis.isSameDocument)).toBe(true);
});

test('files in new folders are taken up, and deleted ones are gone', async () => {
  const status = async () => (await city.call('admin', '/api/pages/Fresh/Regional')).status;
  save({ 'regions/110000/pages/Fresh/Regional.json': listPage() });
  await expect.poll(status).toBe(200);
  rmSync(join(city.folder, 'regions'), { recursive: true });
  await expect.poll(status).toBe(404);
});

test('a field that the database lacks waits for its migration', async () => {
  const page = await browser.open(null, '/PublicSearch');
  save({ 'entities/cylinder.json': { fields: { paint: { title: 'Paint', type: 'text' } } } });
  await sees(errors(page), 'alter table "cylinder" add column "paint"');
  expect(city.runtime.schemas.catalog().entities.get('cylinder').fields.has('paint')).toBe(false);
  rmSync(join(city.folder, 'entities'), { recursive: true });
  await errors(page).waitFor({ state: 'detached' });
});
