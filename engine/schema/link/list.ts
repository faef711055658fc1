import { lowerFirst, map, mapValues, omit, omitBy, pick, some } from 'lodash-es';
import { allOf, notRetired } from '../conditions.ts';
import { isSearchable } from '../dropdowns.ts';
import { isDate, typeOf } from '../field-types/index.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import {
  type Address,
  ALWAYS,
  type Column,
  type Entity,
  type Field,
  type Filter,
  type List,
  type Sort,
} from '../model.ts';
import { LIST_PARAMS } from '../protocol.ts';
import type { ColumnSpec, DropdownSpec, EndpointSpec, FilterSpec, SortSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkOperand } from './literal.ts';
import { linkWhere } from './where.ts';

export function linkAddress(spec: EndpointSpec | undefined, fallback: string): Address {
  return {
    path: spec?.path ?? fallback,
    also: spec?.also ?? [],
    params: mapValues(spec?.params ?? {}, String),
    isDefault: spec?.default ?? false,
    accepts: spec?.accepts ?? [],
  };
}

/** A masked field cannot be sorted, because the order would reveal its value. */
export function canSort({ origin, isMultiValued: several, personal, type }: Field): boolean {
  return (
    origin.kind !== 'ordinal' &&
    !several &&
    !personal &&
    type !== 'tags' &&
    typeOf({ type }).operators.length > 0
  );
}

/** Column names become SQL aliases, which PostgreSQL truncates after 63 bytes. */
function isColumnName(name: string): boolean {
  return /^[^"';\\\p{C}]+$/u.test(name) && new TextEncoder().encode(name).length <= 63;
}

export function linkColumns(
  linker: Linker,
  entity: Entity,
  specs: Record<string, ColumnSpec> | undefined,
  location: SourceLocation,
): Column[] {
  return location.each(specs, (spec, name, at) => {
    if (!isColumnName(name))
      at.fail('A column needs a name of up to 63 letters and digits. Rename it, and give it a "title".');
    linker.skipIfRemoved(entity, spec.field ?? name, at);
    const field = linker.field(entity, spec.field ?? name, spec.field ? at.at('field') : at);
    if (field.isMultiValued || field.origin.kind === 'many')
      at.fail(`"${field.name}" has several values; a column shows one.`);
    if (name === 'rowActions' || (name === 'id' && field !== entity.id))
      at.fail(`Rows use the key "${name}" already. Rename the column.`);
    if ((spec.type ?? spec.dictionary) && linker.documentOf(entity))
      at.fail('The type comes from the field. Remove "type" and "dictionary".');
    if ((spec.personal ?? spec.visibleTo) && linker.documentOf(entity))
      at.fail('Who sees a value comes from the field. Remove "personal" and "visibleTo".');
    if (spec.sortable && !canSort(field))
      at.at('sortable').fail(`"${field.name}" cannot be sorted. Remove "sortable".`);
    if (spec.cell !== undefined) at.at('cell').expect(spec.cell, linker.parts.cells, 'cell');
    if (spec.cell && spec.toggle)
      at.at('cell').fail('A toggle draws its own cell. Remove "cell" or "toggle".');
    const inherited = omitBy(
      pick(field, 'unit', 'width', 'sortable', 'blankZero'),
      (_, key) => at.at(key).isRemoved,
    );
    linker.text(spec.group, at.at('group'));
    const title = linker.text(spec.title, at.at('title')) ?? field.title;
    return {
      ...inherited,
      ...omit(spec, 'type', 'dictionary', 'personal', 'visibleTo', 'after'),
      name,
      title,
      field,
    };
  });
}

function linkFilter(
  linker: Linker,
  entity: Entity,
  spec: FilterSpec,
  name: string,
  location: SourceLocation,
): Filter {
  linker.skipIfRemoved(entity, spec.field ?? lowerFirst(name), location);
  const field = linker.field(entity, spec.field ?? lowerFirst(name), location.at('field'));
  const op = spec.op ?? 'eq';
  const dropdown = spec.dropdown
    ? linker.dropdownName(spec.dropdown, field, location.at('dropdown'))
    : field.dropdown;
  const picked = field.target?.name ?? dropdown?.split('/')[0];
  const isTree = picked && linker.documents.find('entity', picked)?.spec.parent;
  const regionCodes = field.target ? undefined : linker.regionCodes;
  const isNested = isTree && (field.target ?? regionCodes);
  const allowed = typeOf(field).operators.filter((each) => each !== 'under' || isNested);
  if ((field.personal && !isSearchable(field)) || field.origin.kind === 'ordinal' || allowed.length === 0) {
    location.at('field').fail(`"${field.name}" cannot be filtered. Remove this filter.`);
  }
  if (field.personal && op !== 'eq')
    location.at('op').fail(`"${field.name}" is masked, so it matches only by its whole value. Remove "op".`);
  if (!allowed.includes(op)) {
    location
      .at('op')
      .fail(
        `"${op}" does not fit "${field.name}", which is of type ${field.type}. Use one of: ${allowed.join(', ')}.`,
      );
  }
  for (const key of ['params', 'pair'] as const)
    if (spec[key] && op !== 'range') location.at(key).fail(`Only a range has "${key}". Add "op": "range".`);
  if (spec.default !== undefined && op === 'range')
    location.at('default').fail('A range takes no "default".');
  if (spec.since && (op !== 'range' || !isDate(field)))
    location.at('since').fail('Only a range of dates has "since".');
  linker.checkAudience(spec.shownTo, location.at('shownTo'));
  linker.text(spec.placeholder, location.at('placeholder'));
  location.at('own').each(spec.own, (_, kind, at) => at.expect(kind, linker.callerKinds, 'kind of caller'));
  return {
    ...spec,
    name,
    field,
    op,
    title: linker.text(spec.title, location.at('title')) ?? field.title,
    params: op === 'range' ? (spec.params ?? [`${name}Start`, `${name}End`]) : [name],
    default:
      spec.default === undefined ? undefined : linkOperand(spec.default, field, location.at('default')),
    // A filter that only links can set is no reason to let the page's users list the other entity.
    dropdown: spec.hidden && dropdown && linker.needsPage(dropdown) ? undefined : dropdown,
    regionCodes: op === 'under' ? regionCodes : undefined,
  };
}

/** Checks that no parameter is used twice, and that the filters that a filter refers to exist. */
function checkFilters(
  linker: Linker,
  filters: Filter[],
  names: string[],
  address: Address,
  location: SourceLocation,
): void {
  const taken = new Set([...LIST_PARAMS, ...Object.keys(address.params)].map((param) => param.toLowerCase()));
  for (const filter of filters) {
    const at = location.at(filter.name);
    const sibling = (name: string, here: SourceLocation): unknown =>
      location.at(name).isRemoved || tryLink(() => here.expect(name, names, 'filter'));
    for (const param of filter.params) {
      if (taken.has(param.toLowerCase()))
        at.report(`The parameter ${param} is already in use. Rename the filter.`);
      taken.add(param.toLowerCase());
    }
    for (const key of ['dependsOn', 'disabledBy'] as const) {
      filter[key]?.forEach((name, index) => sibling(name, at.at(key, index)));
    }
    at.at('variants').each(filter.variants, ({ when, title }, _, variant) => {
      linker.text(title, variant.at('title'));
      for (const name of Object.keys(when)) sibling(name, variant.at('when', name));
    });
  }
}

export function linkSort(linker: Linker, entity: Entity, spec: SortSpec, location: SourceLocation): Sort {
  const field = linker.field(entity, spec.field, location.at('field'));
  if (!canSort(field)) location.at('field').fail(`"${field.name}" cannot be sorted. Name another field.`);
  return { field, order: spec.order ?? 'asc' };
}

/** What pages, tabs and dropdowns have in common. */
export function linkList(
  linker: Linker,
  entity: Entity,
  spec: DropdownSpec,
  location: SourceLocation,
  fallbackPath: string,
  { allowsPersonalFilters = false } = {},
): List {
  const address = linkAddress(spec.endpoint, fallbackPath);
  const filters = linker.linkOncePerEntity(spec.filters, entity, () =>
    location
      .at('filters')
      .each(spec.filters, (filter, name, at) =>
        linker.linkOncePerEntity(filter, entity, () => linkFilter(linker, entity, filter, name, at)),
      ),
  );
  checkFilters(linker, filters, Object.keys(spec.filters ?? {}), address, location.at('filters'));
  for (const { name, field } of allowsPersonalFilters ? [] : filters.filter((each) => each.field.personal))
    location
      .at('filters', name)
      .report(
        `"${field.name}" is masked, so it cannot be filtered here. Only a list page of an entity can match it.`,
      );
  const sort = tryLink(() => spec.sort && linkSort(linker, entity, spec.sort, location.at('sort')));
  return {
    address,
    entity,
    where:
      tryLink(() =>
        allOf(
          notRetired({ retired: linker.retired(entity) }),
          linkWhere(linker, entity, spec.where, location.at('where')),
        ),
      ) ?? ALWAYS,
    columns: linker.linkOncePerEntity(spec.columns, entity, () =>
      linkColumns(linker, entity, spec.columns, location.at('columns')),
    ),
    filters,
    sort: sort ?? { field: entity.id, order: 'desc' },
  };
}

/**
 * Links a list of column names. A column that a patch has removed, or that has its own error, is skipped without
 * another error.
 */
export function linkColumnNames(
  names: string[] | undefined,
  { columns }: List,
  page: SourceLocation,
  location: SourceLocation,
): string[] | undefined {
  return names?.filter(
    (name) =>
      some(columns, { name }) ||
      (!page.at('columns', name).isDeclared && location.expect(name, map(columns, 'name'), 'column')),
  );
}
