import { range } from 'lodash-es';
import { expect, test } from 'vitest';
import { button, downloaded, row, sees, useBrowser } from '../../../support/browser.ts';
import { ORDERS, useDocumentProject } from '../../../support/document-project.ts';
import { A4, printed } from '../../../support/pdf.ts';

const app = useDocumentProject();
const browser = useBrowser(app);

const LINE_COUNT = 90;

test('a long document opens from its row, prints whole on A4, and saves as a Word file', async () => {
  const remark = `${'W'.repeat(300)} ${'and so on '.repeat(60)}the end`;
  const values = { number: '<b>Long</b>', remark, signature: await app.uploadSignature() };
  const { id } = await app.addOrder(values, [{ item: `${'X'.repeat(400)}last`, amount: 123456789.25 }]);
  await app.addManyLines(id, LINE_COUNT);
  await app.done('clerk', ORDERS, 'deliver', { id });
  await app.done('clerk', ORDERS, 'deliver', { id });

  const page = await browser.open('boss', `/${ORDERS}`);
  const href = await row(page, 'Long').getByRole('link', { name: 'Print' }).getAttribute('href');
  await page.goto(app.origin + href);
  await sees(page, 'Delivery note <b>Long</b>');
  const sheets = await printed(page);
  const text = sheets.map((sheet) => sheet.text).join('');

  expect(sheets.length).toBeGreaterThan(2);
  for (const sheet of sheets) {
    expect(sheet.size).toEqual(A4);
    if (sheet.text.includes('Itemno')) expect(sheet.text).toContain('ItemAmount(EUR)Cost');
  }
  for (const line of range(1, LINE_COUNT + 1)) expect(text).toContain(`Itemno${line}x${line}.00`);
  expect(text).toContain(remark.replaceAll(' ', ''));
  expect(text).toContain(`${'X'.repeat(400)}last123456789.25`);
  expect(text).not.toContain('SaveasWord');
  expect(sheets.flatMap((sheet) => sheet.code() ?? [])).toEqual([
    `${app.origin}/Sales/Orders?Number=%3Cb%3ELong%3C%2Fb%3E`,
  ]);
  expect(sheets.at(-1).pictures).toContain('480x240');

  await page.getByLabel('Show personal details in full (logged)').check();
  await sees(page, '13812345678');
  await page.getByRole('combobox', { name: 'Version' }).press('ArrowDown');
  await page.getByTitle(/^Version 1/).click();
  await sees(page, 'Replaced by version 2');
  const file = await downloaded(page, () => button(page, 'Save as Word').click());
  expect([file.name, String(file.content.subarray(0, 2))]).toEqual(['Delivery note _b_Long__b_.docx', 'PK']);
});
