/** What the screen needs to offer pages, and to open one. */
import { getDropdown } from '../../schema/view/value-view.ts';
import { get, map, sortBy, uniq } from 'lodash-es';
import { canManageRegion } from '../../schema/access.ts';
import { MANAGER } from '../../schema/caller.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import type { JsonObject } from '../../schema/json.ts';
import type { Problem } from '../../schema/load/problem.ts';
import { msg } from '../../schema/messages.ts';
import type { Entity, Page } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import type { Params } from '../params.ts';
import type { Context } from '../runtime.ts';
import { regionNameOf } from '../settings/regional.ts';
import { applyPatch } from '../../schema/design/page-patch.ts';
import type { Choice, Design, FieldChoice, Overview, Version } from '../../schema/design/protocol.ts';
import { canGroup, firstDraft, shownFields } from './first-draft.ts';
import { readHistory, readPageVersion } from './history.ts';
import { metaForms } from './meta-forms.ts';
import {
  computeBasis,
  contextIn,
  designablePages,
  type DesignTarget,
  pageGroupsOf,
} from './design-target.ts';

const describeFirstProblem = ([first]: Problem[]): string =>
  `${first?.pointer ?? ''} ${first?.message ?? ''}`.trim();

function choicesOf({ t }: Context, items: Record<string, { title: string } | null>): Choice[] {
  return Object.entries(items).map(([value, item]) => ({ value, label: t(item?.title ?? value) }));
}

const pageChoices = ({ t }: Context, pages: Page[]): Choice[] =>
  pages.map(({ id, title }) => ({ value: id, label: t(title) }));

export function buildOverview(caller: Context, params: Params): Overview {
  const divisionCode = params.one('DivisionCode') ?? caller.catalog.region.code ?? '';
  const context = contextIn(caller, divisionCode);
  const { catalog, runtime, t } = context;
  const isReached = (each: { divisionCode: string }): boolean =>
    canManageRegion(context.caller, each.divisionCode);
  const regions = [...runtime.configuration.regionNames].map(([value, label]) => ({ value, label }));
  const pages = designablePages(context);
  const entities =
    context.caller.kind === MANAGER
      ? [...catalog.entities.values()]
      : uniq(pages.map(({ list }) => list.entity));
  return {
    divisionCode,
    regions: sortBy(regions, 'value').filter(({ value }) => canManageRegion(context.caller, value)),
    groups: choicesOf(context, pageGroupsOf(catalog)).map((group) => ({
      ...group,
      pages: pageChoices(
        context,
        pages.filter(({ id }) => id.startsWith(`${group.value}/`)),
      ),
    })),
    entities: entities.map(({ name, title }) => ({ value: name, label: t(title) })),
    passedBy: runtime.configuration.published.skipped
      .filter(({ edit }) => isReached(edit))
      .map(({ edit, problems }) => ({
        divisionCode: edit.divisionCode,
        divisionName: regionNameOf(context, edit.divisionCode),
        page: edit.page,
        message: describeFirstProblem(problems),
      })),
  };
}

function fieldChoices(context: Context, entity: Entity): FieldChoice[] {
  return shownFields(context, entity).map((field) => ({
    value: field.name,
    label: context.t(field.title),
    type: field.type,
    operators:
      field.personal ||
      field.origin.kind === 'ordinal' ||
      (field.dropdown && getDropdown(context.catalog, field.dropdown).needsPage)
        ? []
        : [...typeOf(field).operators],
    canGroup: canGroup(field),
  }));
}

/** An edit that fails `check` opens as it was written, so that it can be fixed. So does a page that was withdrawn. */
async function loadDraft(target: DesignTarget, params: Params, [latest]: Version[]): Promise<JsonObject> {
  const { stored, base, current, location } = target;
  const entity = params.one('Entity');
  if (entity && (current ?? stored))
    throw new RequestError('conflict', msg('页面编号 {id} 已被使用，请换一个', { id: location.page }));
  if (entity) return firstDraft(target, entity, params.choice('Kind', ['list', 'report']) ?? 'list');
  const draft = stored
    ? applyPatch(base, stored.patch)
    : (current ?? (latest && (await readPageVersion(target, latest.number - 1))));
  if (!draft) throw new RequestError('notFound', msg('没有这个页面，请从菜单中选择'));
  return draft;
}

export async function loadDesign(target: DesignTarget, params: Params): Promise<Design> {
  const { context, location, current, stored } = target;
  const { catalog, runtime } = context;
  const history = await readHistory(target);
  const draft = await loadDraft(target, params, history);
  const entity = catalog.entities.get(String(get(draft, 'source.entity')));
  const passedBy = runtime.configuration.published.skipped.find(
    ({ edit }) => edit.page === stored?.page && edit.divisionCode === stored.divisionCode,
  );
  const lists = designablePages(context).filter(
    ({ kind, list }) => kind === 'list' && list.entity === entity,
  );
  return {
    ...location,
    divisionName: regionNameOf(context, location.divisionCode),
    basis: computeBasis(target, map(history, 'number')[0] ?? 0),
    current,
    draft,
    passedBy: passedBy && describeFirstProblem(passedBy.problems),
    history,
    fields: entity ? fieldChoices(context, entity) : [],
    sections: choicesOf(context, catalog.menu.sections),
    lists: pageChoices(context, lists),
    forms: await metaForms(context.db),
  };
}
