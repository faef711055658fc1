/** The demo's paperwork goes through the pages' own actions, so that it is what the real rules make of it. */
import { sql } from 'kysely';
import { find, map } from 'lodash-es';
import { prefixOf } from '../../engine/schema/region-code.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import type { Action, WriteAction } from '../../engine/schema/model.ts';
import type { WriteReply } from '../../engine/schema/view/views.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import { runAction } from '../../engine/server/write/run-action.ts';
import { creditCheckDigit } from '../../plugins/china/identifiers.ts';
import type { Dice } from './dice.ts';
import type { Station, Unit } from './units.ts';
import type { Workshop } from './workshop.ts';

export type Actor = (page: string, action: string, body: Values) => Promise<WriteReply>;

const NAMES: Record<string, string> = {
  regulator: '市局监管员',
  station: '档案员',
  inspector: '检验员',
  auditor: '检验审核员',
  approver: '检验批准人',
  insurer: '保险专员',
  bank: '银行专员',
  driver: '车队管理员',
};

/** Somebody who has this role at this unit. */
export function actorAt({ context }: Workshop, unit: Pick<Unit, 'id' | 'name'>, role: string): Actor {
  const { kind } = getOrThrow(context.catalog.roles, role);
  const region = String(context.catalog.region.code);
  const reach = kind === 'regulator' ? { startsWith: prefixOf(region) } : { equals: unit.id };
  const caller = { kind, role, login: role, name: NAMES[role] ?? role, unit, reach, region };
  return (id, name, body) => {
    const page = getOrThrow(context.catalog.pages, id);
    const action = find([...page.actions, ...page.rowActions], { name }) as Action & WriteAction;
    return runAction({ ...context, caller }, { page, action }, body);
  };
}

export interface Fit {
  id: number;
  barcode: string;
  stationId: number;
}

/** Cylinders of these stations that are in good standing and in nobody's hands yet. A tiny demo may have fewer. */
export function fitCylinders({ context }: Workshop, stations: Station[], count: number): Promise<Fit[]> {
  return queryRows(
    context.db,
    sql`
    select id, barcode, station_id as "stationId" from cylinder
    where station_id = any (${map(stations, 'id')}::bigint[]) and approval_status = 3 and cylinder_status = 0
      and not black_list and next_inspection_date > now() and id not in (select cylinder_id from amendment)
      and id not in (select cylinder_id from transfer)
    order by id desc limit ${count}`,
  );
}

export function creditCodeIn(dice: Dice, divisionCode: string): string {
  const body = `91${divisionCode}MA0${dice.digits(6)}`;
  return body + creditCheckDigit(body);
}
