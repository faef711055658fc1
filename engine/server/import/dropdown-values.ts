/**
 * As in a form, a field whose dropdown lists its allowed values accepts no other. A file may give a value by its label.
 */
import { groupBy, map, uniq } from 'lodash-es';
import { dropdownContext } from '../../schema/access.ts';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import { isEmpty } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import { getDropdown } from '../../schema/view/value-view.ts';
import type { Context } from '../runtime.ts';
import { selectAll } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { ambiguousName, unknownName } from '../write/refs.ts';
import type { LineDraft } from './line-draft.ts';

export async function resolveDropdownValues(
  context: Context,
  field: Field,
  drafts: LineDraft[],
): Promise<void> {
  const dropdown = field.dropdown && !field.target ? getDropdown(context.catalog, field.dropdown) : undefined;
  if (!dropdown?.value) return;
  const { entity, where, value } = dropdown;
  const picker = dropdownContext(dropdown, context);
  const rows = await readRows(picker, { entity, where, select: selectAll([entity.label, value]) });
  const by = ({ name }: Field): Map<string, typeof rows> =>
    new Map(Object.entries(groupBy(rows, (row) => normalizeName(String(row[name])))));
  const [byValue, byLabel] = [by(value), by(entity.label)];
  const labels = rows.map((row) => String(row[entity.label.name]));

  for (const { cellValues, values, problems } of drafts.filter(
    (draft) => !isEmpty(draft.cellValues[field.name]),
  )) {
    const name = String(cellValues[field.name]);
    const [found, second] = uniq(
      map(byValue.get(normalizeName(name)) ?? byLabel.get(normalizeName(name)), (row) => row[value.name]),
    );
    if (found === undefined) problems.push({ field: field.name, message: unknownName(name, labels) });
    else if (second !== undefined) problems.push({ field: field.name, message: ambiguousName(name) });
    else values[field.name] = cellValues[field.name] = found;
  }
}
