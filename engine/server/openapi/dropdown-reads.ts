/** Describes a dropdown: all its options at once, and the calls of a picker. */
import { pick } from 'lodash-es';
import { canReadDropdown, withoutHiddenFields } from '../../schema/access.ts';
import { pickerParamsOf } from '../../schema/dropdowns.ts';
import type { Translate } from '../../schema/messages.ts';
import type { Dropdown } from '../../schema/model.ts';
import type { Properties, Schema } from '../../schema/openapi.ts';
import { CODES, SEARCH, VALUES } from '../../schema/picker-protocol.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import { filterProperties, INTEGER, listOf, objectOf, rowSchema, TEXT } from './json-schemas.ts';
import { type ListFeature, pagingFeature, type ReadDescription } from './list-features.ts';

function pickerFeature(dropdown: Dropdown, option: Schema, t: Translate): ListFeature {
  const params = {
    ...pagingFeature(t).params,
    [SEARCH]: { $id: SEARCH, title: t('按名称或编号查找；个人信息须完整一致，并记入日志'), ...TEXT },
    [VALUES]: { $id: VALUES, title: t('改为返回取这些值的选项'), ...listOf(TEXT) },
    [CODES]: { $id: CODES, title: t('改为返回名称或编号与之完全一致的选项'), ...listOf(TEXT) },
  };
  const matches = listOf(objectOf({ code: TEXT, ids: listOf(INTEGER) }));
  return {
    params: pick(params, pickerParamsOf(dropdown)),
    replies: [objectOf({ list: listOf(option) }, { hasMore: { type: 'boolean' }, matches })],
  };
}

export function describeDropdown(dropdown: Dropdown, context: ViewContext): ReadDescription | undefined {
  const { catalog, caller, t } = context;
  if (!canReadDropdown(catalog, caller, dropdown)) return undefined;
  const { entity, name, needsPage } = dropdown;
  const { columns, filters } = withoutHiddenFields(dropdown, caller);
  const optionOf = ($id: string, more?: Properties): Schema => ({
    $id,
    ...rowSchema(
      { entity, columns: columns.filter(({ field }) => field !== entity.parent), filters: [] },
      context,
      more,
    ),
  });
  const $id = `${entity.name}.Option.${name}`;
  const option = optionOf(
    $id,
    entity.parent && { children: listOf({ $ref: `#/components/schemas/${$id}` }) },
  );
  const features = [
    { params: filterProperties(filters, t), replies: needsPage ? [] : [listOf(option)] },
    pickerFeature(dropdown, entity.parent ? optionOf(`${$id}.Flat`) : option, t),
  ];
  return { tag: t('下拉选项'), summary: `${t(entity.title)} · ${name}`, features };
}
