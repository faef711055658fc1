import { expect, test } from 'vitest';
import { arrives, button, GAS, input, query, rows, sees, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { listPage } from '../../support/schemas.ts';

const city = useCity({
  schemas: {
    'region.json': {
      enterpriseUrl: 'https://enterprise.example/',
      footerLinks: { 帮助: '/help' },
      recordNumbers: ['示例备00000001号'],
      dashboard: { showLevel: 2 },
    },
    'pages/VehicleCylinder/VcInspectionList.json': listPage(),
    'pages/Local/Page.json': listPage({ title: 'Local page' }),
    'roles/inspector.json': { pages: { 'VehicleCylinder/VcInspectionList': true } },
  },
});
const { open, signIn } = useBrowser(city);

test('the guard sends a visitor to the login, remembering any path but /', async () => {
  const [home, list] = [await open(null, '/'), await open(null, `${GAS}?Status=0`)];
  await Promise.all([arrives(home, '/Login'), arrives(list, '/Login')]);
  expect([query(home), query(list)]).toEqual([{}, { redirect: `${GAS}?Status=0` }]);
  await expect.poll(() => home.title()).toBe('登录 - 气瓶质量安全追溯监管平台');
});

test('the login page has its messages and links, and loads no table', async () => {
  const page = await open(null, '/Login');
  await page.getByLabel('记住我').click();
  await sees(page, '您还没有输入用户名');
  await button(page, '登录').click();
  for (const text of [
    '请输入用户名',
    '请输入登录密码',
    '请输入验证码',
    '企业登录',
    '帮助',
    '示例备00000001号',
    '演示数据',
  ])
    await sees(page, text);
  expect(page.calls.filter((url) => /shell/i.test(url))).toEqual([]);
});

test('a click on the picture or a wrong password brings a new picture, and the right one then signs in', async () => {
  const page = await open(null, '/Login');
  const pictures = () => page.calls.filter((url) => url.includes('GetVerifyCode')).length;
  await page.locator('.captcha img').evaluate((image) => image.decode());
  expect(pictures()).toBe(1);
  await page.locator('.captcha button').click();
  await expect.poll(pictures).toBe(2);
  await signIn(page, 'city', 'Wrong@pass1');
  await sees(page, '用户名或密码错误，请重新登录');
  await expect.poll(async () => [pictures(), await input(page, '验证码').inputValue()]).toEqual([3, '']);
  await signIn(page, ' city ');
  await arrives(page, '/Dashboard');
});

test('remember me keeps the user name after signing out, and the old token is dead', async () => {
  const page = await open(null, '/Login');
  await input(page, '用户名').fill('station');
  await page.getByLabel('记住我').check();
  await signIn(page, 'station');
  await arrives(page, '/Register/CylinderApproval');
  const token = await page.evaluate('localStorage.token');
  await page.reload();
  await button(page, '一号站档案员').click();
  await page.getByText('退出登录').click();
  await expect.poll(() => page.url()).toBe(`${city.origin}/Login`);
  expect([await input(page, '用户名').inputValue(), await input(page, '密码').inputValue()]).toEqual([
    'station',
    '',
  ]);
  expect(
    (await city.call(null, '/api/pages', { headers: { authorization: `Bearer ${token}` } })).status,
  ).toBe(401);
});

test.each([
  ['inspector', '/Login', '/VehicleCylinder/VcInspectionList'],
  ['auditor', '/Login', '/VehicleCylinder/VcInspectionAudit'],
  ['bank', '/Login', '/Regulatory/Deposit'],
  ['admin', '/Login?redirect=//elsewhere.example/', '/SuperuserLogin'],
  ...[
    'https://elsewhere.example/',
    '/%5Celsewhere.example',
    '/%09/elsewhere.example',
    'javascript:alert(1)',
  ].map((address) => ['city', `/Login?redirect=${address}`, '/Dashboard']),
  ['city', '/Nowhere', '/Main'],
  ['city', '/IndustryCylinder', '/IndustryCylinder/CylinderList'],
])('%s, signed in at %s, lands on %s', async (login, from, to) => {
  const page = await open(login, from);
  await expect.poll(() => page.url()).toBe(city.origin + to);
});

test('the main page has seven tiles, and one without a route warns', async () => {
  const page = await open('driver', '/Main');
  await button(page, '液化气瓶管理').click();
  await sees(page, '对不起，您没有权限访问该菜单');
  expect([await page.locator('.tiles button').count(), await page.getByText('驾驶舱').count()]).toEqual([
    7, 1,
  ]);
  await button(page, '车用气瓶管理').click();
  await rows(page).first().waitFor();
  await page.goto(city.origin + GAS);
  await sees(page.locator('.ant-result'), '对不起，您没有权限访问该菜单');
  await sees(await open('city', '/Main'), '驾驶舱');
});

test('a group with no tile is reached from the main page and from the shell', async () => {
  const page = await open('admin', '/Main');
  await page.getByRole('link', { name: 'Local' }).click();
  await sees(page.locator('main h1'), 'Local page');
  await page.getByRole('link', { name: '工业气瓶管理' }).click();
  await arrives(page, '/IndustryCylinder/CylinderList');
});

test('English is one click away, and keeps the view', async () => {
  const page = await open('city', `${GAS}?Status=2`);
  await button(page, 'English').click();
  await sees(rows(page), 'Scrapped');
  const text = await page
    .locator('header, nav, thead, .heading, .pager, label, main button')
    .allTextContents();
  expect(text.join().replace(/市局监管员|中文/g, '')).not.toMatch(/\p{Script=Han}/u);
});

test('a database that is away as the app starts signs nobody out', async () => {
  const page = await open('city', '/Main');
  const away = { status: 503, json: { code: 'unavailable', Message: '数据库暂时不可用' } };
  await page.route(/GetProfile/, (route) => route.fulfill(away));
  await page.reload();
  await sees(page, '数据库暂时不可用');
  await page.unrouteAll();
  await button(page, '重试').click();
  await sees(page, '市局监管员');
});

test('a start that is cut off, as by a reload, keeps the session', async () => {
  const page = await open('station2', '/Main');
  await page.route(/GetUserPermission/, (route) => route.abort());
  await page.reload();
  await sees(page, '无法连接服务器');
  await page.unrouteAll();
  await page.reload();
  await sees(page, '液化气瓶管理');
  await arrives(page, '/Main');
});

test('a menu that fails to load, or a session gone idle, leads back to the login', async () => {
  const broken = await open('station2', '/Main');
  await broken.route(/GetUserPermission/, (route) => route.fulfill({ status: 500 }));
  await broken.reload();
  await arrives(broken, '/Login');

  // With no next page to read ahead and the page's own calls answered, the click is what meets the time-out.
  const redirect = `${GAS}?Barcode=NOTHING`;
  const idle = await open('district', redirect);
  await sees(idle, '没有符合条件的记录');
  await expect.poll(() => idle.calls).toContain('/api/waiting');
  await expect
    .poll(async () => {
      const answered = await idle.evaluate(() =>
        performance.getEntriesByType('resource').map(({ name }) => name),
      );
      return (
        idle.calls.filter((url) => url.startsWith('/api/')).length -
        answered.filter((url) => url.includes('/api/')).length
      );
    })
    .toBe(0);
  await city.sql(`update qiping.session set use_time = now() - interval '121 minutes'`);
  await button(idle, '查询').click();
  await sees(idle, '您已经超过2小时未操作，请重新登录！');
  await expect.poll(() => query(idle)).toEqual({ redirect });
});
