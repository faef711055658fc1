import { sql } from 'kysely';
import { compact } from 'lodash-es';
import {
  type Context,
  dayOf,
  flattenMenu,
  formatInstant,
  MANAGER,
  menuNameOf,
  menuOf,
  queryRows,
} from 'qiping/plugin';
import { licenceWarning } from '../licence.ts';
import type { MenuItem, Profile } from '../protocol.ts';
import { type Account, KINDS } from './accounts.ts';
import { policyOf } from './policy.ts';

/** The account as the browser gets it. */
export async function readProfile({ db, t, caller }: Context, account: Account): Promise<Profile> {
  const { id, login, name, role, unit, catalog } = account;
  const areaCode = catalog.region.code ?? null;
  const [more] = await queryRows<{ time: Date | null; id: number | null; name: string | null }>(
    db,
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
    unitName: account.caller.unit?.name ?? null,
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
    operatorName: caller.operator?.name ?? null,
    operatorLogin: caller.operator?.login ?? null,
    hasSecondFactor: account.totpSecret !== null,
  };
}

export function warningsFor({ now, t }: Context, { role, unit, catalog }: Account): string[] {
  if (role.kind !== 'station' || !unit) return [];
  const months = unit.licence_warning_months ?? policyOf(catalog).licenceWarningMonths;
  return compact([licenceWarning(unit.licence_expiry ?? null, dayOf(now), months)]).map((warning) =>
    t(warning),
  );
}

/** The menu as a flat list, parents first. A page is found by its group's folder, unless it was moved out of that. */
export function menuItemsOf(context: Context): MenuItem[] {
  return flattenMenu(menuOf(context)).map(({ entry, above: [group] }) => ({
    menuName: menuNameOf(entry, context.t),
    menuCode: entry.code,
    ...(entry.page && !entry.node.startsWith(`${group?.node}/`) && { pageId: entry.node }),
  }));
}
