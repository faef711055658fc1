import { compact, find, map, union } from 'lodash-es';
import type { Caller } from '../../engine/schema/caller.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Catalog } from '../../engine/schema/model.ts';
import { selectRecords } from '../../engine/server/records.ts';
import { catalogFor, type Runtime } from '../../engine/server/runtime.ts';
import { findAccountByLogin } from '../../plugins/login/server/accounts.ts';
import { setPassword } from '../../plugins/login/server/passwords.ts';
import type { Units } from './archive/units.ts';
import type { DemoContext } from './context.ts';

export const DEMO_PASSWORD = 'Qiping@demo1';

interface DemoAccount {
  userName: string;
  role: string;
  about: string;
  unit?: (units: Units) => Record<string, number | undefined>;
}

const inCity = ({ regulators }: Units): { regulatorId?: number } => ({ regulatorId: regulators[0]?.id });
const inDistrict = ({ regulators }: Units): { regulatorId?: number } => ({
  regulatorId: (regulators[1] ?? regulators[0])?.id,
});
const inInstitution = ({ institutions }: Units): { institutionId?: number } => ({
  institutionId: institutions[0]?.id,
});

const ACCOUNTS: Record<string, DemoAccount> = {
  admin: { userName: '系统管理员', role: 'manager', about: 'system manager' },
  city: { userName: '市局监管员', role: 'regulator', about: 'city regulator', unit: inCity },
  district: {
    userName: '区局监管员',
    role: 'regulator',
    about: "regulator of S0001's district",
    unit: inDistrict,
  },
  station: {
    userName: '一号站档案员',
    role: 'station',
    about: 'LPG station S0001',
    unit: ({ stations }) => ({ stationId: stations[0]?.id }),
  },
  station2: {
    userName: '二号站档案员',
    role: 'station',
    about: 'LPG station S0002, in another district',
    unit: ({ stations }) => ({ stationId: stations[1]?.id }),
  },
  inspector: {
    userName: '检验员',
    role: 'inspector',
    about: 'inspector at an inspection institution',
    unit: inInstitution,
  },
  auditor: { userName: '检验审核员', role: 'auditor', about: 'its auditor', unit: inInstitution },
  approver: { userName: '检验批准人', role: 'approver', about: 'its approver', unit: inInstitution },
  insurer: {
    userName: '保险专员',
    role: 'insurer',
    about: 'insurer',
    unit: ({ insurerId }) => ({ insurerId }),
  },
  bank: { userName: '银行专员', role: 'bank', about: 'bank', unit: inCity },
  driver: {
    userName: '车队管理员',
    role: 'driver',
    about: 'vehicle user',
    unit: ({ departments }) => ({ departmentId: departments[0]?.id }),
  },
  wall: { userName: '大屏展示', role: 'wall', about: 'wall display', unit: inCity },
  cityAdmin: {
    userName: '市局管理员',
    role: 'administrator',
    about: "the city's system administrator",
    unit: inCity,
  },
  districtAdmin: {
    userName: '区局管理员',
    role: 'administrator',
    about: "the district's system administrator",
    unit: inDistrict,
  },
  security: {
    userName: '安全管理员',
    role: 'securityAdministrator',
    about: "the city's security administrator",
    unit: inCity,
  },
  audit: {
    userName: '审计管理员',
    role: 'auditAdministrator',
    about: "the city's audit administrator",
    unit: inCity,
  },
  courier: {
    userName: '一号站送气工',
    role: 'courier',
    about: 'courier of S0001',
    unit: ({ stations }) => ({ stationId: stations[0]?.id }),
  },
};

export const DEMO_LOGINS = Object.keys(ACCOUNTS);

/** The accounts above, and those that `addRoleAccounts` has named after the project's own roles. */
export async function demoCallers(runtime: Runtime): Promise<Caller[]> {
  const catalog = catalogFor(runtime);
  const usualRoles = listAccounts(catalog).map(([, { role }]) => role);
  const { table } = getOrThrow(catalog.entities, 'account');
  const stored = await selectRecords<{ loginCode: string; role: string }>(runtime.database.sql, table);
  const added = stored.filter(
    ({ loginCode, role }) => !usualRoles.includes(role) && loginCode.startsWith(role),
  );
  const logins = union(DEMO_LOGINS, map(added, 'loginCode').sort());
  const accounts = await Promise.all(logins.map((login) => findAccountByLogin(runtime, login)));
  return map(compact(accounts), 'caller');
}

export interface DemoLogin {
  loginCode: string;
  userName: string;
  region?: string;
}

/** The accounts whose role one of the project's modules declares. Units exist only with the archive module. */
function listAccounts({ roles, entities }: Catalog): [login: string, account: DemoAccount][] {
  return Object.entries(ACCOUNTS).filter(
    ([, { role, unit }]) => roles.has(role) && (!unit || entities.has('regulator')),
  );
}

export async function addAccounts({ add, context }: DemoContext, units?: Units): Promise<DemoLogin[]> {
  const rows = listAccounts(context.catalog).map(([loginCode, { userName, role, unit }], index) => {
    const own = (units && unit?.(units)) ?? {};
    const { kind } = getOrThrow(context.catalog.roles, role);
    const region = (
      find(units?.regulators, { id: own.regulatorId }) ?? find(units?.stations, { id: own.stationId })
    )?.divisionCode;
    return {
      loginCode,
      userName: context.t(userName),
      role,
      kind,
      region,
      phone: `100000000${10 + index}`,
      ...own,
    };
  });
  for (const { id } of await add('account', rows)) await setPassword(context.db, id, DEMO_PASSWORD);
  return rows;
}

export async function describeAccounts(runtime: Runtime): Promise<string> {
  const known = new Map(listAccounts(runtime.schemas.catalog()));
  const lines = (await demoCallers(runtime)).map(({ login, name, unit }) => {
    const about = known.get(login)?.about ?? compact([name, unit?.name]).join(', ');
    return `  ${login.padEnd(14)} ${about}`;
  });
  return [`Demo accounts, all with the password ${DEMO_PASSWORD}`, ...lines].join('\n');
}
