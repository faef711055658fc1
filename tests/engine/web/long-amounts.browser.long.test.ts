import { expect, test } from 'vitest';
import { button, column, dialog, input, sees, useBrowser } from '../../support/browser.ts';
import { useFormulaProject } from '../../support/formula-project.ts';

const app = useFormulaProject();
const browser = useBrowser(app);

test('an amount of 18 digits is typed, refused at its input, saved and shown with every digit', async () => {
  const page = await browser.open('admin', '/Shop/Payments');
  await button(page, 'Add').click();
  await input(dialog(page), 'name').fill('P1');
  await input(dialog(page), 'amount').fill('1234567890123456789');
  await button(dialog(page), 'Submit').click();
  await sees(dialog(page), 'more than 18 digits');
  await input(dialog(page), 'amount').fill('123456789012345678,9');
  await button(dialog(page), 'Submit').click();
  await expect.poll(() => column(page, 'amount')).toEqual(['123456789012345678.90']);
  expect(await column(page, 'doubled')).toEqual(['246913578024691357.8']);
  await page.waitForTimeout(800);
  await page.setViewportSize({ width: 390, height: 700 });
  await page.waitForTimeout(500);
});
