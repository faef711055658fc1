/** The page that a design from an entity starts with. */
import { map, pick, size, sortBy, uniq, upperFirst } from 'lodash-es';
import { canSee } from '../../schema/access.ts';
import { MANAGER } from '../../schema/caller.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import { isSingleValued } from '../../schema/fields.ts';
import type { JsonObject } from '../../schema/json.ts';
import { canSort } from '../../schema/link/list.ts';
import { msg } from '../../schema/messages.ts';
import type { Entity, Field } from '../../schema/model.ts';
import type { PageSpec } from '../../schema/spec.generated.ts';
import { toStoredText } from '../../schema/translations.ts';
import { RequestError } from '../errors.ts';
import type { Context } from '../runtime.ts';
import { grantedPages, splitIntoTests } from './source-pages.ts';
import type { DesignTarget } from './design-target.ts';

const FIRST_COLUMNS = 6;

export const canGroup = (field: Field): boolean => canSort(field) && !field.visibleTo && !field.target;

/** The fields that a column can show this caller. */
export function shownFields({ caller }: Context, entity: Entity): Field[] {
  return [...entity.fields.values()].filter(
    (field) =>
      (isSingleValued(field) || field.origin.kind === 'ordinal') &&
      field.personal !== 'secret' &&
      canSee(field, caller),
  );
}

export function firstDraft(target: DesignTarget, name: string, kind: 'list' | 'report'): JsonObject {
  const { context } = target;
  const entity = context.catalog.entities.get(name);
  const [widest] = sortBy(map(grantedPages(target, name), 'spec.source') as PageSpec['source'][], [
    (source) => source?.retired === true,
    (source) => splitIntoTests(source?.where).length + size(source?.within),
  ]);
  const isManager = context.caller.kind === MANAGER;
  if (!entity || !(widest || isManager))
    throw new RequestError('forbidden', msg('没有实体“{name}”，或您没有它的任何页面', { name }));

  const inherited: object = isManager
    ? {}
    : pick(widest, 'where', 'within', widest?.retired === true ? 'retired' : []);
  const page = {
    kind,
    title: toStoredText(context.catalog, entity.title),
    guarded: true,
    source: { entity: name, ...inherited },
  };
  const plain = shownFields(context, entity).filter((field) => canSort(field) && !field.target);
  const fields = uniq([...plain.filter((field) => field === entity.label), ...plain]).slice(0, FIRST_COLUMNS);
  const filters = fields
    .slice(0, 1)
    .filter((field) => typeOf(field).operators.includes('contains'))
    .map((field) => [upperFirst(field.name), { op: 'contains' }] as const);
  const columnsOf = (names: string[]): JsonObject => Object.fromEntries(names.map((each) => [each, {}]));
  if (kind === 'list')
    return {
      ...page,
      source: { ...page.source, ...(entity.closed && { closed: false }) },
      filters: Object.fromEntries(filters),
      columns: columnsOf(['ordinalNum', ...fields.map((field) => field.name)]),
    };

  const groups = plain.filter((field) => canGroup(field) && field.type !== 'instant');
  const group = (groups.find(({ type }) => type === 'enum') ?? groups[0] ?? entity.label).name;
  const measures = { rowCount: { title: toStoredText(context.catalog, '数量'), count: '*' } };
  return {
    ...page,
    source: { ...page.source, groupBy: [group], measures },
    columns: columnsOf([group, 'rowCount']),
  };
}
