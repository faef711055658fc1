/** Who an account is to the engine, and to the browser. */
import { sql } from 'kysely';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { type Caller, MANAGER } from '../../../engine/schema/caller.ts';
import type { Role } from '../../../engine/schema/model.ts';
import type { Translate } from '../../../engine/schema/phrase.ts';
import { type Fragment, rowsOf } from '../../../engine/server/database/database.ts';
import type { Platform } from '../../../engine/server/platform.ts';
import type { Profile } from '../protocol.ts';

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
  station_type?: number;
  station_code?: string;
}

interface AccountRow {
  id: number;
  login: string;
  name: string;
  role: string;
  units: Record<string, Unit | null>;
}

export interface Account extends Pick<AccountRow, 'id' | 'login' | 'name'> {
  role: Role;
  unit?: Unit;
  caller: Caller;
}

const UNITS = sql.join(
  Object.entries(KINDS).map(
    ([kind, { unit: table }]) =>
      sql`${sql.lit(kind)}, (select to_json(unit) from ${sql.id(table)} unit where id = ${sql.id(`${table}_id`)})`,
  ),
);

function callerOf({ login, name }: AccountRow, role: Role, unit: Unit | undefined): Caller {
  const caller = { kind: role.kind, role: role.name, login, name };
  if (!unit) return caller;
  const { id, level, division_code: region } = unit;
  // A division's code starts with those of its province (two digits) and its city (four).
  const reach = level && region ? { startsWith: region.slice(0, level * 2) } : { equals: id };
  return { ...caller, unit: { id, name: unit.name ?? unit.regulator_name ?? '' }, reach, region };
}

/** The enabled account that meets `condition`, if its role still exists. */
export async function findAccount(
  { database, schemas, installation }: Platform,
  condition: Fragment,
): Promise<Account | undefined> {
  const [row] = await rowsOf<AccountRow>(
    database.sql,
    sql`
    select id, login_code as login, user_name as name, role, json_build_object(${UNITS}) as units
    from account where is_valid and ${condition}`,
  );
  if (!row) return undefined;
  const region = Object.values(row.units).find((unit) => unit?.division_code)?.division_code;
  const role = schemas.catalog(region ?? installation.region).roles.get(row.role);
  if (!role) return undefined;
  const unit = row.units[role.kind] ?? undefined;
  return { id: row.id, login: row.login, name: row.name, role, unit, caller: callerOf(row, role, unit) };
}

export function accountByLogin(platform: Platform, login: string): Promise<Account | undefined> {
  return findAccount(platform, sql`login_code = ${login.replaceAll('\0', '')}`);
}

export async function profileOf(
  { database, installation }: Platform,
  account: Account,
  t: Translate,
): Promise<Profile> {
  const { id, login, name, role, unit, caller } = account;
  const areaCode = caller.region ?? installation.region ?? null;
  const [more] = await rowsOf<{ time: Date | null; id: number | null; name: string | null }>(
    database.sql,
    sql`
    select (select update_time from credential where account_id = ${id}) as time, regulator.id, regulator_name as name
    from (select) one left join regulator on division_code = ${areaCode}`,
  );
  return {
    id,
    userName: name,
    loginCode: login,
    roleName: t(role.title),
    belongToType: KINDS[role.kind]?.belongToType ?? 10,
    belongTo: unit?.id ?? null,
    unitName: caller.unit?.name ?? null,
    level: unit?.level ?? null,
    isSystemManeger: role.kind === MANAGER,
    updatePasswordTime: more?.time ? formatInstant(more.time) : null,
    stationType: unit?.station_type ?? null,
    stationCode: unit?.station_code ?? null,
    regulatorCode: areaCode,
    regulatorName: more?.name ?? null,
    regulatorId: more?.id ?? null,
    areaCode,
    landing: role.landing ?? null,
  };
}
