/** A row for each parameter that region.json declares, with its value in the division. */
import { compact, filter } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { isLooser, readParameter } from '../../../engine/schema/configure/parameters.ts';
import { inForce, lineageOf } from '../../../engine/schema/division.ts';
import { BadValue } from '../../../engine/schema/field-types/field-type.ts';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { Parameter } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { EDIT_TABLES } from '../../../engine/server/configuration.ts';
import { replaceRecords } from '../../../engine/server/database/records.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { eachDraft, type SaveRule } from '../../../engine/server/plugin.ts';
import type { RowStore } from '../../../engine/server/row-store.ts';
import { originOf, placeOf, regionalId, regionalRows } from './regional.ts';

function parameterOf(values: Values, context: Context): Parameter | undefined {
  return placeOf({ values }, context).catalog.parameters.get(String(values.name));
}

function rangeOf({ min, max }: Parameter): string | undefined {
  return (min ?? max) === undefined ? undefined : `${min ?? '…'} ~ ${max ?? '…'}`;
}

export const parameters: RowStore = {
  ...regionalRows('name', (catalog, { platform, t }) =>
    [...catalog.parameters].map(([name, parameter], position) => ({
      name,
      position,
      title: parameter.title,
      help: parameter.help,
      topic: parameter.topic,
      range: rangeOf(parameter),
      value: String(parameter.value),
      shownValue: t(String(showValue(parameter.value, parameter))),
      origin: originOf(filter(platform.configuration.edits.parameters, { name }), catalog),
    })),
  ),

  hint(row, field, context) {
    const parameter = row && parameterOf(row, context);
    if (field.name !== 'value' || !parameter) return undefined;
    const options = parameter.options?.map(({ value, title }) => ({
      value: String(value),
      title: context.t(title),
    }));
    return {
      options,
      help: compact([parameter.help && context.t(parameter.help), rangeOf(parameter)]).join(' '),
    };
  },

  async save({ values: { divisionCode, name, value } }, { db }) {
    await replaceRecords(db, EDIT_TABLES.parameters, { divisionCode, name }, [{ value }]);
    return regionalId(String(divisionCode), String(name));
  },

  remove: ({ divisionCode, name }, { db }) =>
    replaceRecords(db, EDIT_TABLES.parameters, { divisionCode, name }, []),
};

/**
 * The value that the region may not loosen. There is one if an administrator set the parameter in a region above, or if
 * the files of a region that the caller does not manage set it.
 */
function boundFor(values: Values, { platform, caller }: Context): Parameter | undefined {
  const [name, above] = [String(values.name), lineageOf(String(values.divisionCode)).at(-2)];
  const inherited = above ? catalogIn(platform, above).parameters.get(name) : undefined;
  const isStored = inForce(filter(platform.configuration.edits.parameters, { name }), above).length > 0;
  const isRegional = inherited?.value !== platform.schemas.catalog().parameters.get(name)?.value;
  return isStored || (isRegional && !reaches(caller, above ?? '')) ? inherited : undefined;
}

export const parameterRule: SaveRule = eachDraft(({ values, problems }, writing) => {
  const parameter = parameterOf(values, writing);
  if (!parameter)
    return void problems.push({
      field: 'name',
      message: phrase('没有参数 {name}', { name: String(values.name) }),
    });
  try {
    const value = readParameter(String(values.value), parameter);
    const bound = boundFor(values, writing);
    if (bound && isLooser(value, bound))
      throw new BadValue('不能比上级的设置（{value}）宽松', {
        value: phrase(String(showValue(bound.value, bound))),
      });
    Object.assign(values, { title: parameter.title, value: String(value) });
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    problems.push({ field: 'value', message: error.phrase });
  }
});
