/** A row for each parameter that region.json declares, with its value in the region. */
import { compact, filter } from 'lodash-es';
import { canManageRegion } from '../../schema/access.ts';
import { isLooser, parseParameter } from '../../schema/configure/parameters.ts';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Values } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import type { Parameter } from '../../schema/model.ts';
import { inForce, lineageOf } from '../../schema/region-code.ts';
import { EDIT_TABLES } from '../configuration.ts';
import { eachDraft, type SaveRule } from '../plugin.ts';
import { replaceRecords } from '../records.ts';
import type { RowStore } from '../row-store.ts';
import { catalogFor, type Context } from '../runtime.ts';
import { editOrigin, regionOfDraft, regionalId, regionalRows, regionOfRow } from './regional.ts';

function findParameter(values: Values, context: Context): Parameter | undefined {
  return regionOfDraft({ values }, context).catalog.parameters.get(String(values.name));
}

function formatRange({ min, max }: Parameter): string | undefined {
  return (min ?? max) === undefined ? undefined : `${min ?? '…'} ~ ${max ?? '…'}`;
}

export const parameters: RowStore = {
  ...regionalRows('name', (catalog, { runtime, t }) =>
    [...catalog.parameters].map(([name, parameter], position) => ({
      name,
      position,
      title: parameter.title,
      help: parameter.help,
      topic: parameter.topic,
      range: formatRange(parameter),
      value: String(parameter.value),
      shownValue: t(String(displayValue(parameter.value, parameter))),
      origin: editOrigin(filter(runtime.configuration.edits.parameters, { name }), catalog),
    })),
  ),

  hint(row, field, context) {
    const parameter = row && findParameter(row, context);
    if (field.name !== 'value' || !parameter) return undefined;
    const options = parameter.options?.map(({ value, title }) => ({
      value: String(value),
      title: context.t(title),
    }));
    return {
      options,
      help: compact([parameter.help && context.t(parameter.help), formatRange(parameter)]).join(' '),
    };
  },

  async save({ values }, { db }) {
    const [divisionCode, { name, value }] = [regionOfRow(values), values];
    await replaceRecords(db, EDIT_TABLES.parameters, { divisionCode, name }, [{ value }]);
    return regionalId(divisionCode, String(name));
  },

  remove: (row, { db }) =>
    replaceRecords(db, EDIT_TABLES.parameters, { divisionCode: regionOfRow(row), name: row.name }, []),
};

/**
 * The value that the region may not loosen. There is one if an administrator set the parameter in a region above, or if
 * the files of a region that the caller does not manage set it.
 */
function findParentLimit(values: Values, { runtime, caller }: Context): Parameter | undefined {
  const [name, above] = [String(values.name), lineageOf(regionOfRow(values)).at(-2)];
  if (!above) return undefined;
  const inherited = catalogFor(runtime, above).parameters.get(name);
  const isStored = inForce(filter(runtime.configuration.edits.parameters, { name }), above).length > 0;
  const isRegional = inherited?.value !== runtime.schemas.catalog().parameters.get(name)?.value;
  return isStored || (isRegional && !canManageRegion(caller, above)) ? inherited : undefined;
}

export const parameterRule: SaveRule = eachDraft(({ values, problems }, context) => {
  const parameter = findParameter(values, context);
  if (!parameter)
    return void problems.push({
      field: 'name',
      message: msg('没有参数 {name}', { name: String(values.name) }),
    });
  try {
    const value = parseParameter(String(values.value), parameter);
    const bound = findParentLimit(values, context);
    if (bound && isLooser(value, bound))
      throw new InvalidValueError('不能比上级的设置（{value}）宽松', {
        value: msg(String(displayValue(bound.value, bound))),
      });
    Object.assign(values, { title: parameter.title, value: String(value) });
  } catch (error) {
    if (!(error instanceof InvalidValueError)) throw error;
    problems.push({ field: 'value', message: error.phrase });
  }
});
