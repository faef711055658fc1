/** A draft shows, sorts by and tests only what its author may see. */
import { compact, differenceBy, differenceWith, isEqual, map, some } from 'lodash-es';
import { canBeRevealed, canSee, scopeOf } from '../../schema/access.ts';
import { expandPath } from '../../schema/conditions.ts';
import { documentFieldsOf } from '../../schema/document-model.ts';
import { targetOf } from '../../schema/fields.ts';
import { isObject, type Json } from '../../schema/json.ts';
import { type MessageValues, msg } from '../../schema/messages.ts';
import { ALWAYS, type Entity, type Field, type Page, type Path } from '../../schema/model.ts';
import { REVEAL } from '../../schema/protocol.ts';
import { aggregatesOf, isAggregateMeasure } from '../../schema/report.ts';
import { searchableWhere } from '../../schema/withheld.ts';
import type { GuardContext } from './guard.ts';
import { splitIntoTests } from './source-pages.ts';
import type { LinkedDraft } from './link-draft.ts';

interface FieldUse {
  keys: string[];
  field: Field;
}

const titleValues = ({ title }: Field): MessageValues => ({ title: msg(title) });

function fieldUsesOn({ list, rowColor, report }: Page): FieldUse[] {
  const aggregates = [...(report?.measures.values() ?? [])].filter(isAggregateMeasure);
  return [
    ...list.columns.map(({ name, field }) => ({ keys: ['columns', name], field })),
    ...list.filters.map(({ name, field }) => ({ keys: ['filters', name], field })),
    { keys: ['sort'], field: list.sort.field },
    ...compact([rowColor]).map((field) => ({ keys: ['rowColor'], field })),
    ...aggregates.flatMap(({ field: own, evidence }) =>
      [own, ...evidence].map((field) => ({ keys: ['source', 'measures', own.name], field })),
    ),
  ];
}

export function guardFields({ target, page, own, addProblem }: GuardContext): void {
  const { caller, catalog } = target.context;
  const isSame = (one: FieldUse, other: FieldUse): boolean =>
    isEqual(one.keys, other.keys) && one.field.name === other.field.name;
  const existing = own.flatMap((each) => fieldUsesOn(each.page));
  for (const { keys, field } of differenceWith(fieldUsesOn(page), existing, isSame))
    if (!canSee(field, caller)) addProblem(keys, msg('您无权查看字段“{title}”', titleValues(field)));

  for (const { name, field, dropdown } of page.list.filters) {
    const [entity = '', picker = ''] = dropdown?.split('/') ?? [];
    const { grant, needsPage } = catalog.entities.get(entity)?.dropdowns.get(picker) ?? {};
    const isNew = !own.some((each) => some(each.page.list.filters, { dropdown }));
    if (isNew && (needsPage || (grant && dropdown !== field.dropdown)))
      addProblem(['filters', name, 'dropdown'], msg('这个下拉列表超出数据范围，只能在文件中选用'));
  }
}

/** The ref whose labels head the page's pivot, although no field of the entity shows them. */
function undeclaredLabelsOn({ list, report }: Page): Field | undefined {
  const { group, heading } = report?.pivot ?? {};
  if (!group || !heading || heading === group) return undefined;
  const pathOf = (field: Field): string => map(expandPath([field]), 'name').join();
  const isDeclared = [...list.entity.fields.values()].some(
    (field) =>
      field === heading || (pathOf(field) === pathOf(heading) && !field.visibleTo && !field.personal),
  );
  return isDeclared ? undefined : group;
}

/** No scope applies along a path. A column shows only a path that the entity declares, and so may a pivot's headings. */
export function guardPivot({ target, page, isManager, covering, addProblem }: GuardContext): void {
  const ref = undeclaredLabelsOn(page);
  if (isManager || !ref || covering.some((each) => undeclaredLabelsOn(each.page) === ref)) return;
  const [entity, { caller }] = [targetOf(ref), target.context];
  if (scopeOf(entity, caller) !== ALWAYS || searchableWhere(caller, entity, ALWAYS))
    addProblem(['pivot'], msg('“{title}”的名称可能超出您的数据范围，只能在文件中横向展开', titleValues(ref)));
}

function revealableOn({ list, rowActions }: Page): FieldUse[] {
  const details = rowActions.filter(({ kind }) => kind === 'detail');
  const inDetail = list.entity.detail?.tabs.flatMap(({ columns }) => map(columns, 'field')) ?? [];
  return [
    ...list.columns.map(({ name, field }) => ({ keys: ['columns', name], field })),
    ...details.flatMap(({ name }) => inDetail.map((field) => ({ keys: ['rowActions', name], field }))),
    ...rowActions.flatMap((action) =>
      documentFieldsOf(action).map((field) => ({ keys: ['rowActions', action.name], field })),
    ),
  ].filter(({ field }) => canBeRevealed(field));
}

function searchableOn({ list }: Page): FieldUse[] {
  return list.filters
    .map(({ name, field }) => ({ keys: ['filters', name], field }))
    .filter(({ field }) => canBeRevealed(field));
}

/** A role that has all of a page may unmask whatever personal detail comes onto it. A filter lends only a filter. */
export function guardReveals({ page, isManager, covering, addProblem }: GuardContext): void {
  if (isManager) return;
  const lenders = covering.flatMap((each) => (each.grants(REVEAL) ? each.page : []));
  const revealable = lenders.flatMap(revealableOn);
  for (const { keys, field } of [
    ...differenceBy(revealableOn(page), revealable, 'field'),
    ...differenceBy(searchableOn(page), revealable, lenders.flatMap(searchableOn), 'field'),
  ])
    addProblem(keys, msg('“{title}”是个人信息，您无权查看它的原文', titleValues(field)));
}

function pathIn(entity: Entity | undefined, dotted: string): Path {
  const [name = '', ...rest] = dotted.split('.');
  const field = entity?.fields.get(name);
  return field ? [field, ...pathIn(field.target, rest.join('.'))] : [];
}

/** The other fields that a test compares with. */
function comparedFieldsIn(test: Json): string[] {
  return Object.entries(isObject(test) ? test : {}).flatMap(([op, value]) =>
    op === 'field' ? String(value) : comparedFieldsIn(value),
  );
}

/** The field paths that a condition reads. A named rule belongs to the entity, and so is trusted. */
function pathsIn(entity: Entity | undefined, where: Json): Path[] {
  if (Array.isArray(where)) return where.flatMap((each) => pathsIn(entity, each));
  return Object.entries(isObject(where) ? where : {}).flatMap(([key, value]) => {
    if (key === 'rule' || key === 'whenOn') return [];
    if (key === 'not' || key === 'any' || key === 'all') return pathsIn(entity, value);
    if (key !== 'exists') return [key, ...comparedFieldsIn(value)].map((dotted) => pathIn(entity, dotted));
    return Object.entries(isObject(value) ? value : {}).flatMap(([dotted, inner]) => {
      const many = pathIn(entity, dotted);
      return [many, ...pathsIn(many.at(-1)?.target, inner)];
    });
  });
}

function conditionsOn({
  spec: { source },
  page: { list, report },
}: LinkedDraft): { keys: string[]; entity: Entity; where: unknown }[] {
  const measured = [...(report?.measures ?? [])].flatMap(([name, measure]) =>
    aggregatesOf(measure).map(({ side }) => ({
      keys: ['source', 'measures', name, 'where'],
      entity: side.entity,
      where: source?.measures?.[name]?.where,
    })),
  );
  return [{ keys: ['source', 'where'], entity: list.entity, where: source?.where }, ...measured];
}

/** The rows that a condition returns reveal the values that it reads, and no scope applies along a path. */
export function guardConditions({
  target,
  page,
  spec,
  isManager,
  sourcePages,
  addProblem,
}: GuardContext): void {
  const written = sourcePages.flatMap(conditionsOn);
  for (const { keys, entity, where } of conditionsOn({ spec, page })) {
    const known = written.flatMap((each) => (each.entity === entity ? splitIntoTests(each.where) : []));
    for (const path of pathsIn(entity, differenceWith(splitIntoTests(where), known, isEqual))) {
      const hidden = path.find((field) => field.personal || !canSee(field, target.context.caller));
      if (hidden) addProblem(keys, msg('条件中不能使用“{title}”，它的值不对您公开', titleValues(hidden)));
      else if (!isManager && (path.length > 1 || path[0]?.origin.kind === 'many'))
        addProblem(keys, msg('条件中只能使用本实体的字段和规则'));
    }
  }
}
