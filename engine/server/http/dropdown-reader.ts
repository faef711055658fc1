import { omit } from 'lodash-es';
import { canReadDropdown, dropdownContext } from '../../schema/access.ts';
import { buildTree } from '../../schema/build-tree.ts';
import { pickerParamsOf } from '../../schema/dropdowns.ts';
import { msg } from '../../schema/messages.ts';
import type { Dropdown } from '../../schema/model.ts';
import { CODES, PICKER_PAGE_SIZE, SEARCH, VALUES } from '../../schema/picker-protocol.ts';
import { RequestError } from '../errors.ts';
import { listQuery } from '../query/list-query.ts';
import { findOptionsByCode, findOptionsByValue, type Picker, readPickerPage } from '../query/picker-query.ts';
import { readRows } from '../query/read.ts';
import { openList } from '../report/page-query.ts';
import { notAllowed, type RequestContext } from '../request-context.ts';
import { pagingOf } from './rows-reply.ts';

async function readAllOptions(context: RequestContext, { dropdown, query }: Picker): Promise<object[]> {
  const rows = await readRows(dropdownContext(dropdown, context), query);
  const parent = dropdown.entity.parent?.name;
  return parent
    ? buildTree<object>(rows, parent, (row, children) => ({ ...omit(row, parent), children }))
    : rows;
}

export async function readDropdown(context: RequestContext, dropdown: Dropdown): Promise<unknown> {
  const { catalog, caller, params } = context;
  if (!canReadDropdown(catalog, caller, dropdown)) throw notAllowed(context);
  const known = pickerParamsOf(dropdown);
  const picker = { dropdown, query: listQuery(openList(context, dropdown, known), params, context) };
  const given = known.filter((name) => params.all(name).length > 0);
  if (given.length === 0 && !dropdown.needsPage) return readAllOptions(context, picker);
  const lookUp = given.find((name) => name === VALUES || name === CODES);
  if (!lookUp) {
    const text = given.includes(SEARCH) ? params.one(SEARCH) : undefined;
    return readPickerPage(context, picker, text, pagingOf(context, PICKER_PAGE_SIZE));
  }
  if (given.length > 1)
    throw new RequestError('badRequest', msg('参数 {names} 不能同时使用', { names: given.join(', ') }));
  const texts = params.list(lookUp, false);
  return lookUp === CODES
    ? findOptionsByCode(context, picker, texts)
    : { list: await findOptionsByValue(context, picker, texts) };
}
