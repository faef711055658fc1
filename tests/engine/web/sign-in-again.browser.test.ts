import { expect, test, vi } from 'vitest';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { openSession } from '../../../plugins/login/server/sessions.ts';
import { codeOf, useAccounts } from '../../support/accounts.ts';
import { arrives, button, dialog, input, rows, sees, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';

const city = useCity();
const browser = useBrowser(city);
const { addUser } = useAccounts(city);

const cover = (page) => page.getByRole('dialog', { name: '重新登录' });
const idleFor = (minutes) =>
  city.sql(`update qiping.session set use_time = now() - $1 * interval '1 minute'`, minutes);
const expireBrowsers = () =>
  city.sql(`update qiping.session set use_time = now() - interval '3 hours' where account_id <> 1`);

/** A new administrator, in the middle of editing a user. */
async function halfwayThroughForm(login, prepare) {
  await addUser(login, '110100', { role: 'administrator' });
  await prepare?.();
  const page = await browser.open(login, '/healthz');
  await page.clock.install();
  await page.goto(`${city.origin}/Setting/User`);
  await button(rows(page).filter({ hasText: 'driver' }), '编辑').click();
  await input(dialog(page), '显示名称').fill(`${login} 填了一半`);
  return page;
}

test('an idle user is warned, and typing keeps the session', async () => {
  const page = await halfwayThroughForm('typist');
  // The report of what was typed may still be on its way, and then makes the session fresh once more.
  await vi.waitFor(async () => {
    await idleFor(117);
    await page.clock.fastForward(61_000);
    await page.getByText('登录即将过期').waitFor({ timeout: 3000 });
  }, 30_000);
  await page.keyboard.type('字');
  await page.getByText('登录即将过期').waitFor({ state: 'detached' });

  await idleFor(60);
  await page.keyboard.type('字');
  await page.clock.fastForward(21_000);
  const fresh = `select from qiping.session join qiping.account on id = account_id where login_code = 'typist' and use_time > now() - interval '1 minute'`;
  await expect.poll(async () => (await city.sql(fresh)).length).toBe(1);
});

test("a script's token, which lasts for months, is not asked about without end", async () => {
  const page = await browser.open(null, '/Login');
  const token = await openSession(city.runtime.database.sql, 1, 'script');
  await page.evaluate(`localStorage.token = '${token}'`);
  await page.goto(`${city.origin}/Setting/User`);
  await rows(page).first().waitFor();
  page.calls.length = 0;
  await page.waitForTimeout(1000);
  expect(page.calls.filter((url) => url === '/api/site').length).toBeLessThan(3);
});

test('the same user signs in again over the hidden form, with their second factor, and saves it', async () => {
  let secret;
  const page = await halfwayThroughForm('careful', async () => {
    const { challenge, enrolment } = await city.post('careful', `${AUTH}/BeginSecondFactor`, {});
    secret = enrolment.secret;
    await city.post('careful', `${AUTH}/ConfirmSecondFactor`, { challenge, secondFactor: codeOf(secret) });
  });
  await expireBrowsers();
  await button(dialog(page), '提交').click();
  await sees(cover(page), '您已经超过2小时未操作，请重新登录！');
  expect(await page.locator('body').innerText()).not.toContain('driver');
  await page.keyboard.press('Escape');

  await browser.signIn(page, 'city', undefined, cover(page));
  await sees(cover(page), '请用原来的账号登录');
  await browser.signIn(page, 'careful', undefined, cover(page));
  await page.getByRole('textbox', { name: '动态口令' }).fill(codeOf(secret, 1));
  await button(page, '确定').click();
  await sees(dialog(page), '这次操作没有执行');
  await button(dialog(page), '提交').click();
  await sees(rows(page), 'careful 填了一半');
});

test('a sign-in in another tab uncovers the form only if it is the same user', async () => {
  const page = await halfwayThroughForm('twoTabs');
  await expireBrowsers();
  const other = await page.context().newPage();
  await other.goto(`${city.origin}/Main`);
  await arrives(other, '/Login');
  await cover(page).waitFor();

  const asked = page.waitForResponse(/GetProfile/);
  await browser.signIn(other, 'city');
  await asked;
  await arrives(other, '/Main');
  expect(await cover(page).isVisible()).toBe(true);

  await other.evaluate('localStorage.removeItem("token")');
  await other.goto(`${city.origin}/Login`);
  await browser.signIn(other, 'twoTabs');
  await cover(page).waitFor({ state: 'detached' });
  expect(await input(dialog(page), '显示名称').inputValue()).toBe('twoTabs 填了一半');
});

test('a manager who had entered as a user signs in as themselves, and is that user again', async () => {
  const page = await browser.open('admin', '/SuperuserLogin');
  await input(page, '账号').fill('cityAdmin');
  await button(page, '查询').click();
  await button(page, '进入系统').click();
  await button(rows(page).filter({ hasText: 'driver' }), '编辑').click();
  await input(dialog(page), '显示名称').fill('代为修改');
  await idleFor(180);
  await button(dialog(page), '提交').click();
  await browser.signIn(page, 'admin', undefined, cover(page));
  await cover(page).waitFor({ state: 'detached' });
  await button(dialog(page), '提交').click();
  await sees(rows(page), '代为修改');
  expect(await city.sql('select login, operator from qiping.audit_log order by id desc limit 1')).toEqual([
    { login: 'cityAdmin', operator: 'admin' },
  ]);
});
