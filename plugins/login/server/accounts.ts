/** Reads accounts and turns them into callers. */
import { sql } from 'kysely';
import { camelCase, pick, pickBy } from 'lodash-es';
import {
  applyRoleEdits,
  type Caller,
  caseKey,
  type Catalog,
  catalogFor,
  type Context,
  type Fragment,
  notAllowed,
  queryRows,
  REVISION,
  type Role,
  type Runtime,
  selectRecords,
  type Sql,
  stripUnstorable,
  type Values,
} from 'qiping/plugin';

/** Each kind of caller, with its belongToType and the entity, and table, of the units that it works for. */
export const KINDS: Record<string, { belongToType: number; unit: string }> = {
  regulator: { belongToType: 10, unit: 'regulator' },
  station: { belongToType: 1, unit: 'station' },
  inspection: { belongToType: 20, unit: 'institution' },
  insurer: { belongToType: 30, unit: 'insurer' },
  vehicleUser: { belongToType: 40, unit: 'department' },
};

interface Unit {
  id: number;
  name?: string;
  regulator_name?: string;
  division_code?: string;
  level?: number;
  is_valid?: boolean;
  station_type?: number;
  station_code?: string;
  licence_expiry?: string | null;
  licence_warning_months?: number | null;
}

export interface AccountRow {
  id: number;
  login: string;
  name: string;
  role: string;
  /** Encrypted. */
  totpSecret: string | null;
  wechatId: string | null;
  units: Record<string, Unit | null>;
  revision: number;
}

export interface Account extends Omit<AccountRow, 'role' | 'units' | 'revision'> {
  role: Role;
  unit?: Unit;
  caller: Caller;
  /** The catalog of the account's own region. */
  catalog: Catalog;
}

const UNITS = sql.join(
  Object.entries(KINDS).map(
    ([kind, { unit: table }]) =>
      sql`${sql.lit(kind)}, (select to_json(unit) from ${sql.id(table)} unit where unit.id = ${sql.id('account', `${table}_id`)})`,
  ),
);

/** Selects an AccountRow from the table account. */
export const ACCOUNT_ROW = sql`
  account.id, account.login_code as login, account.user_name as name, account.role, account.totp_secret as "totpSecret",
  account.wechat_id as "wechatId", json_build_object(${UNITS}) as units, ${REVISION} as revision`;

function callerOf(
  { login, name, revision }: Pick<Caller, 'login' | 'name' | 'revision'>,
  role: Role,
  unit: Unit | undefined,
): Caller {
  const caller = { kind: role.kind, role: role.name, login, name, revision };
  if (!unit) return caller;
  const { id, level, division_code: region } = unit;
  // A division's code starts with those of its province (two digits) and its city (four).
  const reach = level && region ? { startsWith: region.slice(0, level * 2) } : { equals: id };
  const features = Object.keys(pickBy(unit, (value: unknown) => value === true)).map(camelCase);
  return { ...caller, features, unit: { id, name: unit.name ?? unit.regulator_name ?? '' }, reach, region };
}

/** The account, if its unit is enabled, and its role too in its region. */
export async function toAccount(runtime: Runtime, row: AccountRow): Promise<Account | undefined> {
  await runtime.configuration.refresh(runtime.database.sql, row.revision);
  const catalog = catalogFor(
    runtime,
    Object.values(row.units).find((unit) => unit?.division_code)?.division_code,
  );
  const role = catalog.roles.get(row.role);
  const unit = row.units[role?.kind ?? ''] ?? undefined;
  if (unit?.is_valid === false) return undefined;
  return (
    role && {
      ...pick(row, 'id', 'login', 'name', 'totpSecret', 'wechatId'),
      role,
      unit,
      catalog,
      caller: callerOf(row, role, unit),
    }
  );
}

async function divisionOf(db: Sql, values: Values): Promise<string | undefined> {
  const table = Object.values(KINDS).find(({ unit }) => values[`${unit}Id`])?.unit;
  const [unit] = table
    ? await selectRecords<{ divisionCode?: string }>(db, table, { id: values[`${table}Id`] })
    : [];
  return unit?.divisionCode;
}

/** The catalog of the account's own region, and its role there, enabled or not. */
export async function roleOf(
  { db, runtime }: Context,
  values: Values,
): Promise<{ catalog: Catalog; role?: Role }> {
  const catalog = catalogFor(runtime, await divisionOf(db, values));
  const known = applyRoleEdits(
    runtime.configuration.published.schemas.catalog(catalog.region.code),
    runtime.configuration.edits.roles,
  );
  return { catalog, role: known.find(({ name }) => name === values.role) };
}

/** Builds the caller that an account with this role and unit would be. The unit may be disabled. */
export async function buildCaller(db: Sql, role: Role, values: Values): Promise<Caller> {
  const table = KINDS[role.kind]?.unit;
  const [unit] = table
    ? await queryRows<Unit>(db, sql`select * from ${sql.id(table)} where id = ${values[`${table}Id`]}`)
    : [];
  return callerOf({ login: String(values.loginCode), name: String(values.userName) }, role, unit);
}

/** The enabled account that meets `condition`. */
export async function findAccount(runtime: Runtime, condition: Fragment): Promise<Account | undefined> {
  const [row] = await queryRows<AccountRow>(
    runtime.database.sql,
    sql`select ${ACCOUNT_ROW} from account where is_valid and ${condition}`,
  );
  return row && toAccount(runtime, row);
}

/** Older logins may differ only in letter case. Each of those, enabled or not, matches only its exact spelling. */
export function findAccountByLogin(runtime: Runtime, login: string): Promise<Account | undefined> {
  const typed = stripUnstorable(login);
  return findAccount(
    runtime,
    sql`login_code = coalesce(
      (select login_code from account where login_code = ${typed}),
      (select min(login_code) from account where upper(login_code) = ${caseKey(typed)} having count(*) = 1))`,
  );
}

export async function currentAccount(context: Context): Promise<Account> {
  const account = await findAccountByLogin(context.runtime, context.caller.login);
  if (!account) throw notAllowed(context);
  return account;
}

/** Returns the context with the account as its caller, for the steps of a sign-in that come before the session. */
export function actingAs<C extends Context>(context: C, { caller, catalog }: Account): C {
  return { ...context, caller, catalog };
}

/** A manager who impersonates a user may not add a way to sign in as them, or sign in elsewhere in their name. */
export function isNotImpersonated({ caller }: Context): boolean {
  return caller.operator === undefined;
}
