/** Walks every route that the server has, from code and from schemas, as every demo account and as the public. */
import { difference, differenceBy, memoize, sortBy, some } from 'lodash-es';
import { expect, onTestFinished, test } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { DEMO_LOGINS } from '../../../../app/demo/accounts.ts';
import { withParams } from '../../../../engine/schema/url.ts';
import { declaredRoutes } from '../../../../engine/server/http/declared-routes.ts';
import { createServer, routesOf } from '../../../../engine/server/http/server.ts';
import { AUTH } from '../../../../plugins/login/protocol.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { SSO_ENDPOINTS } from '../../../../plugins/partners/protocol.ts';
import { smallDemo, useCity } from '../../../support/city.ts';

// Who may call does not depend on how many rows there are, and every page is exported here many times over.
const city = useCity({ fill: smallDemo });

const anybody = () => true;
const signedIn = (role) => role !== undefined;
const manager = (role) => role?.kind === 'manager';
/** In the demo, only the institution has a feature that a page needs. */
const isEquipped = (page, role) =>
  !city.runtime.schemas.catalog().pages.get(page).needs || role?.kind === 'inspection';
const granted = (page, grant) => (role) =>
  manager(role) ||
  (page === 'Setting/Jobs' && signedIn(role) && grant !== 'reveal') ||
  (isEquipped(page, role) && Boolean(grant ? role?.grants.get(page)?.has(grant) : role?.grants.has(page)));
/** No account's token is one. */
const stationToken = () => false;
const GAS = 'GasCylinder/CylinderList';
const USAGE = 'DataAnalysis/UsageSummary';
const auth = (who, ...calls) => calls.map((call) => [call.replace(' ', ` ${AUTH}/`), who]);

/** Who may call each route that code answers. A route that is not here fails the test. */
const PERMISSIONS = new Map([
  ...[
    '/api/site',
    '/api/locales/:language',
    '/api/openapi.json',
    '/api/validators/:name',
    '/q/:city/:barcode',
    '/q/:barcode',
    '/complaint',
    '/complaint/receipt',
    '/cityres/:areaCode/:file',
    '/gzdp_config.json',
    '/SunshineDashboard',
    '/api/risk/base-map',
    '/swagger/CertApplication/Detail',
    '/api/samr/Front/frontEnd',
    '/api/samr/Front/GetApplicationName',
  ].map((path) => [`GET ${path}`, anybody]),
  ...auth(
    anybody,
    'GET GetVerifyCode',
    'GET GetKeyInfo',
    'POST login',
    'POST UpdateUserPassword',
    'GET GetWeChatAuthAccount',
    'POST StartWeChat',
    'GET GetWeChatUserinfo',
  ),
  ...auth(anybody, ...Object.entries(SSO_ENDPOINTS).map(([entry, method]) => `${method} ${entry}`)),
  ...auth(
    signedIn,
    'POST logout',
    'GET GetProfile',
    'GET GetUserPermission',
    'GET GetRedirectList',
    'GET GetSign',
    'POST WeChatBinding',
    'POST WeChatUnBinding',
  ),
  ...auth(signedIn, 'POST BeginSecondFactor', 'POST ConfirmSecondFactor', 'POST EndSecondFactor'),
  ...auth(manager, 'GET SuperAdminSelectUser'),
  ...auth(granted('Setting/User'), 'GET GetUserRegulator'),
  ...auth(granted('Setting/Role'), 'GET GetRolePermission'),
  ...[
    'GET /api/pages',
    'GET /api/waiting',
    'GET /api/notifications',
    'POST /api/notifications/read',
    'GET /api/jobs/:id',
    'GET /api/jobs/:id/result',
    'POST /api/jobs/:id/cancel',
    'POST /api/jobs/:id/retry',
    'GET /api/dashboard',
    'GET /api/samr/App/MyFeedBack',
    'POST /api/samr/App/AddFeedBack',
    'POST /swagger/Auth/Login',
    'GET /api/samr/Parameter/GetStopNeedAuditParam',
  ].map((call) => [call, signedIn]),
  [
    'GET /api/samr/CylinderInspection/CylinderValid',
    (role) =>
      ['Register/InspectionManage', 'GasCylinder/InspectionList', 'VehicleCylinder/VcInspectionPrint'].some(
        (page) => granted(page)(role),
      ),
  ],
  ['POST /api/labels', (role) => [GAS, 'VehicleCylinder/CylinderList'].some((page) => granted(page)(role))],
  ['POST /complaint', anybody],
  ...['Summary', 'jsc_QueryByDivision', 'NewFrontQueryByDivision'].map((call) => [
    `GET /api/samr/Summary/${call}`,
    (role) => granted(USAGE)(role) || role?.kind === 'insurer',
  ]),
  ['GET /api/cockpit/user', (role) => granted(USAGE)(role) || role?.kind === 'insurer'],
  ...['random', 'QR_Random'].map((call) => [`GET /api/samr/Summary/${call}`, granted(USAGE)]),
  ['GET /api/samr/DashboardWuhan/:panel', granted(USAGE)],
  ['GET /api/sunshine', granted('Regulatory/Monitors', 'watch')],
  ['GET /api/risk/stations', granted('Regulatory/RiskMap')],
  ['POST /api/maps/boundaries', granted('Setting/Boundaries', 'edit')],
  ...['CylinderLastFilling', 'belongTo'].map((call) => [
    `GET /api/samr/Cylinder/${call}`,
    (role) => [GAS, 'VehicleCylinder/CylinderList'].some((page) => granted(page, 'view')(role)),
  ]),
  ['GET /api/samr/Cylinder/AbnormalCylinderAccurateList', granted('GasCylinder/AbnormalCylinderList')],
  ...[
    'GET ',
    'GET /design',
    'GET /change',
    'POST /trial',
    'POST /rows',
    'POST /file',
    'POST /publish',
    'POST /rollback',
  ].map((call) => [call.replace(' ', ' /api/designer'), granted('Setting/Report')]),
  ['POST /api/features', granted('Setting/MenuCompare', 'switch')],
  ['GET /api/pages/:group/:page', granted(GAS)],
  ['PUT /api/views/:group/:page', granted(GAS)],
  ['DELETE /api/views/:group/:page', granted(GAS)],
  ['GET /api/forms/:group/:page/:action', granted(GAS, 'add')],
  ['GET /api/documents/:group/:page/:action', granted(GAS, 'add')],
  ['POST /api/forms/:group/:page/:action', granted(GAS, 'add')],
  ['POST /api/forms/:group/:page/:action/:table', granted(GAS, 'add')],
  ['POST /api/formulas/:group/:page/:action', granted(GAS, 'add')],
  ...['GET permit', 'GET lock', 'POST heartbeats', 'POST checks', 'POST fillings'].map((call) => [
    call.replace(' ', ' /api/device/'),
    stationToken,
  ]),
  ...['GET permit', 'POST checks', 'POST fillings'].map((call) => [
    call.replace(' ', ' /api/desk/'),
    (role) => role?.kind === 'station' && granted('GasCylinder/StationDesk')(role),
  ]),
  ['POST /api/import/:entity', granted(GAS, 'import')],
  ['GET /api/import/:entity/template', granted(GAS, 'import')],
]);
const SEGMENTS = {
  group: 'GasCylinder',
  page: 'CylinderList',
  action: 'add',
  entity: 'cylinder',
  panel: 'CylinderOverview',
  language: 'en',
};

const codeRoutes = () =>
  differenceBy(routesOf(city.runtime), declaredRoutes(city.runtime.schemas.catalog()), 'path');

/** Besides what the public may list, these roles pick only from these entities. */
const LIMITED_DROPDOWNS = { bank: [], wall: ['division'], courier: ['regulator', 'station'] };
const mayPickFrom = ({ name, scope }) =>
  scope.has('public')
    ? anybody
    : (role) => signedIn(role) && (LIMITED_DROPDOWNS[role.name]?.includes(name) ?? true);

function callsOf({ pages, readers, writers }) {
  const hasDetail = (entity) => (role) =>
    [...pages.values()].some(
      (page) =>
        page.list.entity === entity &&
        page.rowActions.some(
          ({ kind, name }) =>
            kind === 'detail' &&
            (role ? !page.publicRoute && granted(page.id, name)(role) : page.publicRoute),
        ),
    );
  const picksFrom = (dropdown) => (role) =>
    [...pages.values()].some(
      ({ id, list, actions, rowActions }) =>
        (some(list.filters, { dropdown }) && granted(id)(role)) ||
        [...actions, ...rowActions].some(
          ({ name, inputs = [], tables = [], audience }) =>
            some([...inputs, ...tables.flatMap((table) => table.inputs)], { field: { dropdown } }) &&
            granted(id, name)(role) &&
            (manager(role) || !audience || audience.includes(role.kind) || audience.includes(role.name)),
        ),
    );
  const readsOf = ({ address, reader }) => {
    const url = withParams(address.path, address.params);
    if (reader.kind === 'dictionary') return [['GET', url, anybody]];
    if (reader.kind === 'dropdown') {
      const { entity, name, needsPage } = reader.dropdown;
      return [['GET', url, needsPage ? picksFrom(`${entity.name}/${name}`) : mayPickFrom(entity)]];
    }
    if (reader.kind === 'timeline')
      return [['GET', url, (role) => signedIn(role) && hasDetail(reader.owner)(role)]];
    if (reader.kind !== 'page') return [['GET', url, hasDetail(reader.owner ?? reader.record.entity)]];
    const { id, publicRoute, dashboard, report, export: offered } = reader.page;
    if (publicRoute) return [['GET', url, anybody]];

    return [
      ['GET', `/api/pages/${id}`, granted(id)],
      ['GET', withParams(url, dashboard ? {} : { CountPerPage: 1 }), granted(id)],
      ['GET', withParams(url, { isExport: true }), offered ? granted(id, 'export') : () => false],
      report
        ? [
            'GET',
            withParams(url, { DrillColumn: [...report.measures.keys()][0], CountPerPage: 1 }),
            granted(id),
          ]
        : !dashboard && ['GET', withParams(url, { RevealRow: 1 }), granted(id, 'reveal')],
    ].filter(Boolean);
  };
  return [
    ...[...readers.values()].flat().flatMap(readsOf),
    ...[...writers.values()]
      .flat()
      .map(({ page, action }) => [
        action.method,
        withParams(action.path, { Page: page.id, Action: action.name }),
        (role) =>
          granted(page.id, action.name)(role) &&
          (manager(role) || (action.audience ?? [role.kind]).includes(role.kind)),
      ]),
    ...codeRoutes().map(({ method, path }) => [
      method,
      path.replace(/:(\w+)/g, (_, name) => SEGMENTS[name] ?? 'x'),
      PERMISSIONS.get(`${method} ${path}`),
    ]),
  ];
}

test('every route of the code has its permission declared here', () => {
  expect(
    codeRoutes()
      .map(({ method, path }) => `${method} ${path}`)
      .sort(),
  ).toEqual([...PERMISSIONS.keys()].sort());
});

test('a route that does not say who may call it keeps the server from starting', async () => {
  const parts = {
    ...city.runtime.registry,
    routes: [{ method: 'GET', path: '/api/open', handle: () => 'secret' }],
  };
  await expect(createServer({ ...city.runtime, registry: parts }, { webRoot: WEB_ROOT })).rejects.toThrow(
    '/api/open does not say who may call it',
  );
});

async function expectRefusalsAsDeclared(login) {
  const account = login ? await findAccountByLogin(city.runtime, login) : undefined;
  const calls = sortBy(callsOf(city.runtime.schemas.catalog()), ([, url]) => url.endsWith('/logout'));
  const surprises = [];
  // Signing in is tested elsewhere, and would take most of the time here.
  const { authenticators } = city.runtime.registry;
  city.runtime.registry.authenticators = authenticators.map((authenticate) => memoize(authenticate));
  onTestFinished(() => void (city.runtime.registry.authenticators = authenticators));
  for (const [method, url, permits] of calls) {
    const init = { method, redirect: 'manual', ...(['POST', 'PUT'].includes(method) && { json: {} }) };
    const { status } = await city.call(login, url, init);
    const isAsDeclared = permits(account?.role)
      ? status < 500 && status !== 401 && status !== 403
      : status === (login && permits !== stationToken ? 403 : 401);
    if (!isAsDeclared) surprises.push(`${method} ${url}: ${status}`);
  }
  expect(calls.length).toBeGreaterThan(200);
  expect(surprises).toEqual([]);
}

const TITLE = '%s is refused exactly where no permission is declared for them';
const MAIN_CALLERS = [null, 'station', 'courier', 'insurer'];
test.each(MAIN_CALLERS)(TITLE, { tags: ['sweep'] }, expectRefusalsAsDeclared);
test.each(difference(DEMO_LOGINS, MAIN_CALLERS))(TITLE, { tags: ['soak'] }, expectRefusalsAsDeclared);
