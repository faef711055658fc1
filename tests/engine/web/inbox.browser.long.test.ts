import { expect, test } from 'vitest';
import { useDeliveryProject } from '../../support/automation-project.ts';
import { button, dialog, rows, sees, useBrowser } from '../../support/browser.ts';

const app = useDeliveryProject({
  order: {
    automations: {
      told: {
        on: 'create',
        notify: { roles: ['clerk'], message: 'Order {name} has come in for {customerId.name}' },
      },
    },
  },
});
const browser = useBrowser(app);

test('a user sees what is unread, and a notice opens its row even where a default filter would hide it', async () => {
  const names = ['First', '<b>Second</b>', 'Third'];
  const ids = [];
  for (const name of names) ids.push(await app.add('order', { name, customerId: app.ids.ann }));
  await app.act('north', 'Shop/Orders', 'dispatch', { ids: [ids[0]] });
  const page = await browser.open('north', '/Shop/Orders');

  for (const [unread, name] of [
    [3, names[0]],
    [2, names[1]],
  ]) {
    await button(page, `Notices ${unread}`).click();
    await sees(page, names[2] + ' has come in');
    expect(await page.getByRole('img', { name: 'Unread' }).count()).toBe(unread);
    await page.getByRole('link', { name: `Order ${name} has come in` }).click();
    await sees(page.locator('.dialog'), name);
    await button(dialog(page), 'Close').first().click();
    expect(await rows(page).count()).toBe(1);
  }
  await button(page, 'Notices 1').click();
  await button(page, 'Mark all as read').click();
  await button(page, 'Notices').waitFor();
  expect(page.userCalls.filter((url) => url.endsWith('/api/notifications?CountPerPage=1'))).toEqual([]);
});

test('a user without notices has no inbox, and does not load its code', async () => {
  const page = await browser.open('south', '/Shop/Customers');
  await rows(page).first().waitFor();
  await expect.poll(() => page.calls).toContain('/api/notifications?CountPerPage=1');
  expect(await page.getByRole('button', { name: 'Notices' }).count()).toBe(0);
  expect(page.calls.filter((url) => url.includes('/Inbox-'))).toEqual([]);
});
