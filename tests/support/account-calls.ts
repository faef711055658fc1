/** The specification's calls for signing in and for administrators, each with the check that it does its job. */
import { createHmac } from 'node:crypto';
import { find, map, once } from 'lodash-es';
import { expect } from 'vitest';
import { DEMO_PASSWORD } from '../../app/demo/accounts.ts';
import { passwordDigest } from '../../plugins/login/server/passwords.ts';
import { NEW_PASSWORD, useAccounts } from './accounts.ts';
import { useCallChecks } from './call-checks.ts';
import { setUpPartner, ticketOf } from './partners.ts';
import { WECHAT_APP } from './wechat.ts';

export function useAccountCalls(city, wechat) {
  const { addUser, captcha, signIn, statusOf } = useAccounts(city);
  const { adds, answers, as, asking, changes, edits, first, given, includes, lists, send } =
    useCallChecks(city);

  /** A partner's ticket, under the name that the specification gives the secret, opens a session. */
  const admits = (secret, more) => async (ask) => {
    const entry = ask.call.split('/')[1];
    const ticket = ticketOf(await setUpPartner(city, entry, '110100', { entry }), entry, 'district');
    const { loginCode, accessToken } = await ask.as(null)({ [secret]: ticket, ...more });
    expect([loginCode, await statusOf(accessToken)]).toEqual(['district', 200]);
  };

  async function withCaptcha(ask, json) {
    const { cookie, answer } = await captcha();
    return ask.as(null)({ ...json, verifyCode: answer }, { headers: { cookie } });
  }

  const offerWechat = once(() =>
    city.act('admin', 'Setting/Hosts', 'add', { domain: '127.0.0.1', ...WECHAT_APP }),
  );

  /** Scans WeChat's code as `openid`, and gives the arguments of the call that follows. */
  async function scanned(login, openid) {
    await offerWechat();
    wechat.scanner = { openid };
    const { body, headers } = await send('POST Auth/StartWeChat', login);
    const back = new URL((await fetch(body.url, { redirect: 'manual' })).headers.get('location'));
    return [
      Object.fromEntries(back.searchParams),
      { headers: { cookie: headers.get('set-cookie').split(';')[0] } },
    ];
  }

  const bindWechat = async (login) =>
    asking('POST Auth/WeChatBinding', login)(...(await scanned(login, login)));

  let serial = 0;
  const addRole = (pages = {}) =>
    asking('POST Auth/AddRole')({ roleName: `角色${++serial}`, kind: 'regulator', pages });
  const addMenu = () => asking('POST Auth/AddMenu')({ level: 1, title: `菜单${++serial}` });
  const addParameter = (name) => () =>
    asking('POST /javaApi/newSamr/AddParameter')({ divisionCode: '110100', name, value: '5' });
  const addColumns = (pageName) => () =>
    asking('POST /javaApi/newSamr/AddDisplayConfig')({
      pageName,
      columns: [{ columnCode: 'barcode', columnName: '瓶码' }],
    });
  const onNewUser = (make) => async (ask) => {
    const login = `user${++serial}`;
    await addUser(login);
    await make(`qiping.account where login_code = '${login}'`, login)(ask);
  };
  const GRANTS = { 'GasCylinder/CylinderList': ['view'] };

  const barcodeTitle = async (page) =>
    find((await city.get('station', `/api/pages/${page}`)).columns, { name: 'barcode' }).title;

  const AUTH = {
    'POST Auth/login': async (ask) => {
      const reply = await withCaptcha(ask, { Code: 'station', password: passwordDigest(DEMO_PASSWORD) });
      expect(reply).toMatchObject({
        succeded: true,
        loginCode: 'station',
        userName: '一号站档案员',
        roleName: '充装单位',
        belongToType: 1,
        belongTo: 1,
        stationType: 1,
        regulatorCode: '110105',
        level: null,
        isSystemManeger: false,
        errorMessage: null,
        updatePasswordTime: expect.any(String),
      });
      expect(await statusOf(reply.accessToken)).toBe(200);
      expect(await ask({ code: 'district', isSystemManeger: true })).toMatchObject({
        loginCode: 'district',
        level: 3,
      });
    },
    'POST Auth/FreeLogin': admits('ticket'),
    'POST Auth/ChangZhouLogin': admits('token', { login: 'district' }),
    'POST Auth/LoginDalian': admits('password', { Code: 'district' }),
    'GET Auth/LoginSuZhou': admits('ticket'),
    'GET Auth/Luzhousso': admits('ticket'),
    'POST Auth/ProviceLogin': admits('ticket'),
    'POST Auth/LoginHuangshan': admits('password', { Code: 'district', verifyCode: '0' }),
    'POST Auth/CZIdentityAuthenticationLogin': admits('code'),
    'POST Auth/Authlogin': admits('ticket'),
    'POST Auth/ApiserviceRegularLogin': admits('ticket'),
    'GET Auth/GetUserPermission': as(
      'station',
      includes({ menuName: 'CylinderList/气瓶档案', menuCode: expect.stringMatching(/^\d{9}$/) }),
    ),
    'GET Auth/GetRole': includes({ role: 'bank', roleName: '银行', isBuiltIn: true }),
    'GET Auth/GetRolePermission': async (ask) =>
      expect(await ask({ RoleId: (await addRole(GRANTS)).id })).toEqual({ pages: GRANTS }),
    'GET Auth/GetMenuTree': includes({ menuName: 'GasCylinder/液化气瓶管理', level: 1 }),
    'GET Auth/GetChildMenu': async (ask) => {
      const { id, menuCode } = await city.row('admin', 'Setting/Menu', {
        menuName: 'GasCylinder/液化气瓶管理',
      });
      expect(map(await ask({ ParentId: id }), 'menuCode').slice(0, 2)).toEqual([
        `${menuCode}001`,
        `${menuCode}002`,
      ]);
    },
    'GET Auth/GetUser': lists(`qiping.account where kind = 'station'`, { Kind: 'station' }),
    'GET Auth/GetUserRegulator': given(`qiping.account where login_code = 'station'`, ({ id }) =>
      answers({ divisionCode: '110105' }, { Id: id }),
    ),
    'GET Auth/GetVerifyCode': async (ask) => expect(String(await ask.as(null)())).toMatch(/^<svg.*<path/),
    'GET Auth/GetWeChatUserinfo': async (ask) => {
      await bindWechat('station2');
      const handle = await ask.as(null)(...(await scanned(null, 'station2')));
      expect(await asking('POST Auth/login', null)(handle)).toMatchObject({ loginCode: 'station2' });
    },
    'GET Auth/GetWeChatAuthAccount': async (ask) => {
      await bindWechat('driver');
      expect([await ask.as('driver')(), await ask.as('bank')()]).toMatchObject([
        { isBound: true },
        { isBound: false },
      ]);
    },
    'GET Auth/GetRedirectList': as(
      'city',
      includes({ bindSystemCode: 'sesr', bindSystemUrl: 'https://partner.example/sesr' }),
    ),
    'GET Auth/GetSign': async (ask) => {
      const key = await setUpPartner(city, 'gsmp3.0', '110100');
      const { id } = find(await city.get('city', '/api/samr/Auth/GetRedirectList'), {
        bindSystemCode: 'gsmp3.0',
      });
      const { sign, targetId } = await ask.as('city')({ id });
      const [, body, signature] = /(.*)\.(.*)/.exec(sign);
      expect([targetId, signature]).toEqual([id, createHmac('sha256', key).update(body).digest('base64url')]);
    },
    'GET Auth/SuperAdminSelectUser': answers(
      { result: true, list: [{ loginCode: 'driver', userName: '车队管理员', roleName: '车辆用户' }] },
      { LoginCode: 'driver' },
    ),
    'GET Auth/GetMenuCompareTree': includes({
      page: 'GasCylinder/CylinderList',
      groupTitle: '液化气瓶管理',
      enabled: true,
    }),
    'GET Auth/GetKeyInfo': as(null, answers({ strictPassword: false })),
    'POST Auth/AddRole': async (ask) => {
      const { id } = await ask({ roleName: '查询员', kind: 'regulator', pages: GRANTS });
      expect(await city.row('admin', 'Setting/Role', { id })).toMatchObject({
        roleName: '查询员',
        pageCount: 1,
      });
    },
    'POST Auth/UpdateRole': edits('Setting/Role', addRole, { roleName: '改名' }, { roleName: '改名' }),
    'POST Auth/DelRol': edits('Setting/Role', addRole, {}),
    'POST Auth/UpdateRolePermission': edits('Setting/Role', addRole, { pages: GRANTS }, { pageCount: 1 }),
    'POST Auth/BatchRoleIsValid': edits('Setting/Role', addRole, { isValid: false }, { isValid: false }),
    'POST Auth/BatchMenuIsValid': edits(
      'Setting/Menu',
      () => city.row('admin', 'Setting/Menu', { menuName: 'VesselCrew/驾驶与押运人员' }),
      { isValid: false },
      { isValid: false },
    ),
    'POST Auth/BatchUserIsValid': onNewUser((user) =>
      changes(user, ({ id }) => ({ ids: [id], isValid: false }), 'not is_valid'),
    ),
    'POST Auth/AddMenu': async (ask) => {
      const { id } = await ask({ level: 1, title: '常用' });
      expect(await city.row('admin', 'Setting/Menu', { id })).toMatchObject({ title: '常用', level: 1 });
    },
    'POST Auth/DeleteMenu': edits('Setting/Menu', addMenu, {}),
    'POST Auth/UpdateMenu': edits('Setting/Menu', addMenu, { title: '改名' }, { title: '改名' }),
    'POST Auth/AddUser': adds(`qiping.account where login_code = 'clerk' and station_id = 1`, {
      loginCode: 'clerk',
      userName: '档案员',
      kind: 'station',
      role: 'station',
      stationId: 1,
    }),
    'POST Auth/UpdateUser': onNewUser((user) => changes(user, { userName: '改名' }, `user_name = '改名'`)),
    'POST Auth/DelUser': onNewUser((user) => changes(user, {}, 'is_deleted')),
    'POST Auth/ResetUserPassword': onNewUser((user, login) => async (ask) => {
      const { secrets } = await ask({ id: (await first(user)).id });
      const password = passwordDigest(secrets[0].value);
      expect(map([await signIn(login), await signIn(login, { password })], 'code')).toEqual([
        'loginFailed',
        'passwordExpired',
      ]);
    }),
    'POST Auth/UpdateUserPassword': onNewUser((_, code) => async (ask) => {
      await withCaptcha(ask, {
        code,
        oldPassword: passwordDigest(DEMO_PASSWORD),
        newPassword: NEW_PASSWORD,
        confirmPassword: NEW_PASSWORD,
      });
      expect(await signIn(code, { password: passwordDigest(NEW_PASSWORD) })).toMatchObject({
        succeded: true,
      });
    }),
    'POST Auth/WeChatBinding': async (ask) => {
      await ask.as('insurer')(...(await scanned('insurer', 'open-insurer')));
      expect((await first(`qiping.account where login_code = 'insurer'`)).wechatId).toContain('open-insurer');
    },
    'POST Auth/WeChatUnBinding': async (ask) => {
      await bindWechat('auditor');
      await changes(
        `qiping.account where login_code = 'auditor'`,
        () => ({}),
        'wechat_id is null',
      )(ask.as('auditor'));
    },
    'POST Auth/UnlockUserOrIP': onNewUser((_, login) => async (ask) => {
      for (let failures = 0; failures < 5; failures++)
        await signIn(login, { password: passwordDigest('wrong') });
      expect(await signIn(login)).toMatchObject({ code: 'locked' });
      await ask({ id: await city.idOf('qiping.lockout', 'subject', login) });
      expect(await signIn(login)).toMatchObject({ succeded: true });
    }),
    'POST Auth/DelParameter': edits(
      'Setting/Parameter',
      addParameter('licenceWarningMonths'),
      {},
      { value: '3' },
    ),
  };

  const JAVA = {
    'GET /javaApi/newSamr/GetSyslogs': async (ask) => {
      await asking('POST Auth/AddRole')({ roleName: '留痕', kind: 'regulator' });
      await includes({ login: 'admin', label: '留痕' })(ask);
    },
    'GET /javaApi/newSamr/GetParameter': includes({ name: 'passwordDays', value: '180' }),
    'POST /javaApi/newSamr/AddParameter': async (ask) => {
      const { id } = await ask({ divisionCode: '110100', name: 'idleMinutes', value: '60' });
      expect(await city.row('admin', 'Setting/Parameter', { id })).toMatchObject({
        name: 'idleMinutes',
        value: '60',
      });
    },
    'POST /javaApi/newSamr/UpdateParameter': edits(
      'Setting/Parameter',
      addParameter('whiteListDays'),
      { value: '90' },
      { value: '90' },
    ),
    'GET /javaApi/newSamr/GetDisplayConfig': answers(
      {
        list: [
          {
            columns: expect.arrayContaining([
              expect.objectContaining({
                columnCode: 'barcode',
                columnName: '气瓶条码',
                isDisplay: true,
                sortable: true,
              }),
            ]),
          },
        ],
      },
      { PageName: 'GasCylinder/CylinderList' },
    ),
    'GET /javaApi/newSamr/GetDisplayConfigSummary': includes({ pageName: 'GasCylinder/CylinderList' }),
    'POST /javaApi/newSamr/AddDisplayConfig': async (ask) => {
      await ask({
        pageName: 'GasCylinder/OverdueUnscrapped',
        columns: [{ columnCode: 'barcode', columnName: '瓶码' }],
      });
      expect(await barcodeTitle('GasCylinder/OverdueUnscrapped')).toBe('瓶码');
    },
    'POST /javaApi/newSamr/UpdateDisplayConfig': async (ask) => {
      const { id } = await addColumns('GasCylinder/InspectionDue')();
      await ask({ id, columns: [{ columnCode: 'barcode', columnName: '码' }] });
      expect(await barcodeTitle('GasCylinder/InspectionDue')).toBe('码');
    },
    'POST /javaApi/newSamr/DelDisplayConfigSummary': async (ask) => {
      await ask({ id: (await addColumns('GasCylinder/OverdueUninspected')()).id });
      expect(await barcodeTitle('GasCylinder/OverdueUninspected')).toBe('气瓶条码');
    },
  };

  return { AUTH, JAVA };
}
