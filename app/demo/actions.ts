/** The demo's applications and cases go through the pages' own actions, so that the real rules produce them. */
import { find } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import type { Action, WriteAction } from '../../engine/schema/model.ts';
import { prefixOf } from '../../engine/schema/region-code.ts';
import type { WriteReply } from '../../engine/schema/view/views.ts';
import { runAction } from '../../engine/server/write/run-action.ts';
import type { Unit } from './archive/units.ts';
import type { DemoContext } from './context.ts';

export type ActionRunner = (page: string, action: string, body: Values) => Promise<WriteReply>;

export const CITY_REGULATOR = '市局监管员';

const NAMES: Record<string, string> = {
  regulator: CITY_REGULATOR,
  station: '档案员',
  inspector: '检验员',
  auditor: '检验审核员',
  approver: '检验批准人',
  insurer: '保险专员',
  bank: '银行专员',
  driver: '车队管理员',
};

/** Returns a function that runs page actions as a user with this role at this unit. */
export function actAs({ context }: DemoContext, unit: Pick<Unit, 'id' | 'name'>, role: string): ActionRunner {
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
