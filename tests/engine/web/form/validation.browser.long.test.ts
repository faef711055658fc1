import { expect, test } from 'vitest';
import { operatorContext } from '../../../../app/install.ts';
import { dayOf } from '../../../../engine/schema/calendar.ts';
import { createRow } from '../../../../engine/server/write/write-rows.ts';
import { button, choose, dialog, fillIn, input, sees, useBrowser } from '../../../support/browser.ts';
import { useSmallProject } from '../../../support/small-project.ts';
import { VALIDATED_FILES } from '../../../support/validated-project.ts';

const app = useSmallProject(VALIDATED_FILES);
const browser = useBrowser(app);

const itemOf = (page, label) =>
  dialog(page)
    .locator('.ant-form-item', { has: input(page, label) })
    .last();

async function openForm(path) {
  const page = await browser.open('clerk', path);
  await button(page, 'Add').click();
  return page;
}

test('a form marks what has become required, and shows each refusal under its input', async () => {
  const context = operatorContext(app.runtime);
  const { id: branchId } = await createRow(context, 'branch', { name: 'North' });
  await createRow(context, 'account', { loginCode: 'clerk', userName: 'Clerk', role: 'clerk', branchId });

  const page = await openForm('/Shop/Customers');
  await fillIn(dialog(page), { Name: 'Firm', Phone: '123' });
  const marks = () => itemOf(page, 'Tax number').locator('.ant-form-item-required').count();
  expect(await marks()).toBe(0);
  await choose(page, dialog(page), 'Business', 'Yes');
  await expect.poll(marks).toBe(1);
  await dialog(page).locator('button[type=submit]').click();
  await sees(itemOf(page, 'Tax number'), 'must not be empty');
  await sees(itemOf(page, 'Phone'), 'Write it like 13800000000');

  const order = await openForm('/Shop/Orders');
  expect(await input(dialog(order), 'Ordered').inputValue()).toBe(dayOf(new Date()));
  await sees(dialog(order), 'North');
});
