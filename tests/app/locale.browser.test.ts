import { expect, test } from 'vitest';
import { useBerlinProject } from '../support/berlin-project.ts';
import { button, column, dialog, fillIn, input, rows, sees, useBrowser } from '../support/browser.ts';

const app = useBerlinProject();
const browser = useBrowser(app);

const stored = async () => (await app.get('admin', '/api/data/Visits/List')).list;

test("a browser in New York shows, keeps and picks Berlin's times, in German", async () => {
  const time = '2024-10-27T02:45:00+02:00';
  await app.act('admin', 'Visits/List', 'add', { name: 'Anna', time });
  const page = await browser.open('admin', '/Visits/List');
  await button(page, 'Deutsch').click();
  await button(page, 'Hinzufügen').waitFor();
  await expect.poll(() => column(page, 'Ankunft')).toEqual(['2024-10-27 02:45:00+02:00']);
  expect(await page.locator('html').getAttribute('lang')).toBe('de');
  expect(await page.locator('body').innerText()).not.toMatch(/\p{Script=Han}/u);

  await button(rows(page), 'Edit').click();
  await input(dialog(page), 'Gast').fill('Anne');
  await button(dialog(page), 'Submit').click();
  await expect.poll(stored).toMatchObject([{ name: 'Anne', time }]);
  await dialog(page).waitFor({ state: 'hidden' });

  // It is still the 9th in New York, whose clocks will skip this time of the 10th.
  await page.clock.setFixedTime('2024-03-10T01:30:00Z');
  await button(page, 'Hinzufügen').click();
  await fillIn(dialog(page), { Gast: 'Bernd' });
  await dialog(page).locator('.calendar').first().click();
  await sees(page, 'Mär');
  await page.getByText('Jetzt', { exact: true }).click();
  await button(dialog(page), 'Submit').click();
  await expect.poll(stored).toMatchObject([{ name: 'Bernd', time: '2024-03-10T02:30:00+01:00' }, {}]);
});
