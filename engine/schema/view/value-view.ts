import { pick } from 'lodash-es';
import { canSee, withoutHiddenFields, dropdownContext, scopeOf } from '../access.ts';
import type { Caller } from '../caller.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import { typeOf } from '../field-types/index.ts';
import { getOrThrow } from '../fields.ts';
import type { Scalar } from '../json.ts';
import {
  type Address,
  type Catalog,
  type Column,
  type Dropdown,
  type Field,
  NEVER,
  type Page,
} from '../model.ts';
import type { Translate } from '../messages.ts';
import type { OwnSpec } from '../spec.generated.ts';
import { withParams } from '../url.ts';
import { grantableTree } from './grant-view.ts';
import type { ColumnView, DropdownView, InputView } from './views.ts';
import { estimateTextWidth } from './text-width.ts';

/** What a view depends on: the region's catalog, the caller, and their language. */
export interface ViewContext {
  catalog: Catalog;
  caller: Caller;
  t: Translate;
}

export function urlOf({ path, params }: Pick<Address, 'path' | 'params'>): string {
  return withParams(path, params);
}

export function titleWithUnit(title: string, unit: string | undefined, t: Translate): string {
  return unit ? t('{title}({unit})', { title: t(title), unit }) : t(title);
}

export function kindView({ type, options, unit, scale, digits, figure }: Field, t: Translate): ValueKind {
  const translated = options?.map(({ value, title, color, offered }) => ({
    value,
    title: t(title),
    color,
    offered,
  }));
  return { type, unit, scale, digits, figure, options: translated };
}

export function columnView(column: Column, t: Translate): ColumnView {
  const { name, field, format, blankZero, hideEmpty, wrap, toggle, cell, group, tab, key } = column;
  const kind = kindView(field, t);
  const title = titleWithUnit(column.title, column.unit, t);
  const width = column.width ?? typeOf(format ? { type: format } : field).width;
  const labels =
    kind.options?.map((option) => estimateTextWidth(option.title) + (option.color ? 16 : 0)) ?? [];
  return {
    ...kind,
    name,
    title,
    // The column is wide enough for its header and its labels in any language.
    width: Math.max(
      width,
      estimateTextWidth(title, { isBold: true }) + (column.sortable ? 18 : 0),
      ...labels,
    ),
    display: column.display ?? true,
    sortable: column.sortable ?? false,
    format,
    blankZero,
    hideEmpty,
    wrap,
    toggle,
    cell,
    tab,
    key,
    group: group && t(group),
  };
}

/** `reference` has the form entity/dropdown. */
export function getDropdown({ entities }: Catalog, reference: string): Dropdown {
  const [entity = '', name = ''] = reference.split('/');
  return getOrThrow(getOrThrow(entities, entity).dropdowns, name);
}

/** The page's fixed parameters narrow a dropdown that has filters of the same names. */
function dropdownView(
  reference: string,
  page: Page,
  { catalog, caller }: ViewContext,
): DropdownView | undefined {
  const dropdown = getDropdown(catalog, reference);
  const { entity, label, value, notes, needsPage } = dropdown;
  if (scopeOf(entity, dropdownContext(dropdown, { caller }).caller) === NEVER || !canSee(label, caller))
    return undefined;
  const { address, filters } = withoutHiddenFields(dropdown, caller);
  const params = filters.flatMap((filter) => filter.params);
  const url = urlOf({
    path: address.path,
    params: { ...pick(page.list.address.params, params), ...address.params },
  });
  return {
    url,
    label: label.name,
    value: value?.name,
    notes,
    isTree: entity.parent !== undefined && !needsPage,
    params,
  };
}

export function inputView(
  field: Field,
  page: Page,
  context: ViewContext,
  spec: { title: string; dropdown?: string; own?: OwnSpec },
): InputView {
  const { caller, t } = context;
  return {
    ...kindView(field, t),
    name: field.name,
    title: titleWithUnit(spec.title, field.unit, t),
    dropdown: spec.dropdown ? dropdownView(spec.dropdown, page, context) : undefined,
    locked: spec.own?.[caller.kind] === 'locked' ? caller.unit?.name : undefined,
    ...pick(field, 'multiline', 'suggests', 'outline', 'answers', 'documents'),
    isPersonal: field.personal !== undefined || undefined,
    isSecret: field.personal === 'secret' || undefined,
    grantable: field.type === 'grants' ? grantableTree(context) : undefined,
  };
}

/** The caller's unit for a ref, and their region for a code. */
export function ownValue({ type }: Field, { caller, catalog }: ViewContext): Scalar | undefined {
  return type === 'code' ? catalog.region.code : caller.unit?.id;
}
