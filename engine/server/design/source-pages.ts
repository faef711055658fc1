/**
 * A page grants rows and actions to those who have it. A draft may only grant what it takes from a source page: one
 * that the author has, and that includes all of the draft's rows.
 */
import { compact, differenceWith, isEqual, omit, some, uniqBy } from 'lodash-es';
import { isGranted, isInActionAudience } from '../../schema/access.ts';
import { MANAGER } from '../../schema/caller.ts';
import { isObject, type JsonObject } from '../../schema/json.ts';
import type { Action, Page } from '../../schema/model.ts';
import type { PageSpec } from '../../schema/spec.generated.ts';
import type { AvailableAction } from '../../schema/design/protocol.ts';
import { type LinkedDraft, linkDraft } from './link-draft.ts';
import type { DesignTarget } from './design-target.ts';

export interface SourcePage extends LinkedDraft {
  /** This is the designed page itself, as published or as inherited. Whatever it already has may stay. */
  isOwn: boolean;
  grants(grant: string): boolean;
}

export const ACTION_LISTS = ['actions', 'rowActions'] as const;

/** Splits a condition into the tests that must all hold, each with one key. */
export function splitIntoTests(where: unknown): JsonObject[] {
  return Object.entries(isObject(where) ? where : {}).flatMap(([key, value]): JsonObject[] =>
    key === 'all' && Array.isArray(value) ? value.flatMap(splitIntoTests) : [{ [key]: value }],
  );
}

export function covers({ source: wide }: PageSpec, { source: narrow }: PageSpec): boolean {
  return (
    (wide?.retired === 'too' || (wide?.retired ?? false) === (narrow?.retired ?? false)) &&
    (!wide?.within || isEqual(wide.within, narrow?.within)) &&
    (!narrow?.beside || isEqual(wide?.beside, narrow.beside)) &&
    differenceWith(splitIntoTests(wide?.where), splitIntoTests(narrow?.where), isEqual).length === 0
  );
}

/** A report shows all rows of an entity only if it has an unconditional count of them. */
export function showsRows({ kind, source }: PageSpec, side?: string): boolean {
  return (
    kind !== 'report' ||
    some(source?.measures, (each) => each?.count === '*' && !each.where && each.of === side)
  );
}

/** The author's pages of an entity. */
export function grantedPages(
  { context: { catalog, caller }, schemas, location }: DesignTarget,
  entity: string,
): SourcePage[] {
  const { documents } = schemas.pageContext(location.divisionCode).linker;
  return [...catalog.pages.values()].flatMap((page) => {
    const isGrantedPage =
      page.hasSource && page.list.entity.name === entity && isGranted(catalog, caller, page);
    const spec = isGrantedPage && documents.find('page', page.id)?.spec;
    const grants = (grant: string): boolean => isGranted(catalog, caller, page, grant);
    return spec && showsRows(spec) ? { page, spec, isOwn: false, grants: grants } : [];
  });
}

export function findSourcePages(target: DesignTarget, entity: string): SourcePage[] {
  const { schemas, layers, location } = target;
  const own = [schemas.layersOf(location.divisionCode), layers].map((each) => linkDraft(target, each, []));
  return [
    ...compact(own).map((linked) => ({ ...linked, isOwn: true, grants: () => true })),
    ...grantedPages(target, entity),
  ];
}

function actionsFrom(
  { context: { caller } }: DesignTarget,
  sourcePage: SourcePage,
  draft: PageSpec,
): AvailableAction[] {
  const isCovered = covers(sourcePage.spec, draft);
  const isAvailable = (action: Action): boolean =>
    (isCovered || (caller.kind === MANAGER && (action.kind === 'detail' || action.kind === 'link'))) &&
    (sourcePage.isOwn || (isInActionAudience(action, caller) && sourcePage.grants(action.name)));
  return ACTION_LISTS.flatMap((place) =>
    sourcePage.page[place].filter(isAvailable).map(({ name, title }) => ({
      place,
      name,
      title,
      spec: omit(sourcePage.spec[place]?.[name], 'after') as JsonObject,
    })),
  );
}

/** Every action that the draft may have. Several pages may mean different things by one name. */
export function allowedActions(
  target: DesignTarget,
  sourcePages: SourcePage[],
  draft: PageSpec,
): AvailableAction[] {
  return sourcePages.flatMap((sourcePage) => actionsFrom(target, sourcePage, draft));
}

export function listAvailableActions(
  target: DesignTarget,
  sourcePages: SourcePage[],
  draft: PageSpec,
): AvailableAction[] {
  const offers = draft.kind === 'report' ? [] : uniqBy(allowedActions(target, sourcePages, draft), 'name');
  return offers.map((offer) => ({ ...offer, title: target.context.t(offer.title) }));
}

export function actionsOf(page: Page): Action[] {
  return [...page.actions, ...page.rowActions];
}
