import { find, has, map, omit, sortBy, uniq } from 'lodash-es';
import { PUBLIC } from '../caller.ts';
import { allOf, notRetired } from '../conditions.ts';
import { parentNotRetired } from '../lines.ts';
import type { Document } from '../load/documents.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import {
  type Action,
  ALWAYS,
  type Condition,
  type Entity,
  type Field,
  type List,
  NEVER,
  type Page,
} from '../model.ts';
import { EXPORT, EXPORT_LIMITS } from '../protocol.ts';
import type { PageSpec } from '../spec.generated.ts';
import { isWrite, linkActions } from './action.ts';
import { withoutClosed } from './closed.ts';
import { checkDashboardPage } from './dashboard.ts';
import type { Endpoints } from './endpoints.ts';
import type { Linker } from './linker.ts';
import { linkColumnNames, linkList } from './list.ts';
import { linkReport } from './report.ts';
import { entityOfColumns, linkUpstream } from './sourceless.ts';
import { linkWhere } from './where.ts';

export interface PageContext {
  linker: Linker;
  endpoints: Endpoints;
  sections: string[];
  settings: string[];
}

function retiredCondition({ source }: PageSpec, entity: Entity, location: SourceLocation): Condition {
  if (!source?.retired) return allOf(notRetired(entity), parentNotRetired(entity));
  const retired =
    entity.retired ?? location.at('source', 'retired').fail(`${entity.name} declares no "retired" rows.`);
  return source.retired === true ? retired : ALWAYS;
}

function linkRows(
  context: PageContext,
  document: Document<PageSpec>,
): List & Pick<Page, 'insertableWhere' | 'omitsClosed'> {
  const { linker } = context;
  const { name, spec, location } = document;
  const { source } = spec;
  const entity = source
    ? linker.entity(source.entity, location.at('source', 'entity'))
    : entityOfColumns(linker, document);
  const retiredFilter = retiredCondition(spec, entity, location);
  const insertableWhere =
    tryLink(() => linkWhere(linker, entity, source?.where, location.at('source', 'where'))) ?? NEVER;
  // A report's columns and order are not those of the rows that it groups.
  const own = spec.kind === 'report' ? omit(spec, 'columns', 'sort') : spec;
  const list = linkList(linker, entity, own, location, `/api/data/${name}`, {
    allowsPersonalFilters: spec.kind === 'list' && source !== undefined,
  });
  const open = withoutClosed(entity, spec, insertableWhere, list.filters);
  return {
    ...list,
    where: allOf(retiredFilter, open, insertableWhere),
    insertableWhere,
    omitsClosed: open !== undefined,
  };
}

/** Reports keys that belong to another kind of page. */
function checkKind({ parts }: Linker, document: Document<PageSpec>): void {
  const { spec, location } = document;
  const { kind, screen } = spec;
  const unexpected = [
    'source.groupBy',
    'source.buckets',
    'source.beside',
    'source.within',
    'source.measures',
    'source.emptyPeriods',
    'pivot',
    'drill',
    'chart',
    'tabs',
  ].find((key) => has(spec, key));
  if (kind !== 'report' && unexpected)
    location.at(...unexpected.split('.')).fail('Only a report has this. Say "kind": "report".');
  if ((kind === 'plugin') !== (screen !== undefined))
    location.at('screen').fail('"screen" and "kind": "plugin" go together.');
  checkDashboardPage(document);
  if (!spec.columns && kind !== 'dashboard') location.fail('"columns" is missing. Add it.');
  if (screen) location.at('screen').expect(screen, parts.screens, 'screen');
}

function linkRowColor(linker: Linker, entity: Entity, name: string, location: SourceLocation): Field {
  const field = linker.field(entity, name, location);
  if (!field.options?.some(({ color }) => color)) location.fail(`"${name}" has no dictionary with colours.`);
  return field;
}

/** Anybody can call a public page, so it only reads, and only what is marked for the public. */
function checkPublic({ hasSource, list, actions, rowActions }: Page, location: SourceLocation): void {
  if (hasSource && !list.entity.scope.has(PUBLIC))
    location.at('public').report(`The public sees no ${list.entity.name}. Add "public" to its scope.`);
  for (const { name, field } of list.columns) {
    if (!field.public)
      location.at('columns', name).report(`"${field.name}" is not marked "public" in its entity.`);
  }
  for (const [placement, all] of Object.entries({ actions, rowActions })) {
    const context = all.find(({ kind }) => kind !== 'detail' && kind !== 'link');
    const problem =
      context?.kind === 'document' ? 'Only a signed-in user opens a document' : 'A public page cannot write';
    if (context) location.at(placement, context.name).report(`${problem}. Remove this action.`);
  }
}

/** A page whose section a patch has removed goes into the default section. */
function linkSection(
  { linker, sections }: PageContext,
  section: string | undefined,
  location: SourceLocation,
): string | undefined {
  if (!section || linker.documents.find('menu', 'menu')?.location.at('sections', section).isRemoved)
    return undefined;
  return location.expect(section, sections, 'section');
}

function checkToggles({ list, rowActions }: Page, location: SourceLocation): void {
  for (const { name, field, toggle } of list.columns) {
    if (!toggle || location.at('rowActions', toggle).isRemoved) continue;
    const action = rowActions.find((each) => each.name === toggle);
    const inputs = action?.kind === 'update' ? action.inputs : [];
    if (field.type !== 'boolean' || name !== field.name || !inputs.some((input) => input.field === field))
      location
        .at('columns', name, 'toggle')
        .report(`A toggle is a boolean column, and names a row action that updates "${name}".`);
  }
}

function linkTabs(linker: Linker, { spec, location }: Document<PageSpec>, { columns }: List): Page['tabs'] {
  const keys = new Set<string>();
  for (const { name, tab, key = name } of columns) {
    const at = location.at('columns', name);
    if (tab) tryLink(() => at.at('tab').expect(tab, Object.keys(spec.tabs ?? {}), 'tab'));
    if (keys.has(key)) at.at('key').report(`Another column has the key "${key}". Change one.`);
    keys.add(key);
  }
  return (
    spec.tabs &&
    location.at('tabs').each(spec.tabs, (title, name, at) => ({ name, title: linker.text(title, at) }))
  );
}

function linkWaiting(
  linker: Linker,
  { spec, location }: Document<PageSpec>,
  { entity }: List,
  rowActions: Action[],
): Page['waiting'] {
  return location
    .at('waiting')
    .each(spec.waiting, (where, name, at) => {
      const action = find(rowActions, { name });
      // An action that a patch has removed, or that has its own error, is skipped without another error.
      if (!location.at('rowActions', name).isDeclared) at.expect(name, map(rowActions, 'name'), 'row action');
      return action && { action, when: linkWhere(linker, entity, where, at) };
    })
    .filter((each) => each !== undefined);
}

export function registerEndpoints(endpoints: Endpoints, page: Page, location: SourceLocation): void {
  if (page.hasSource || page.upstream || page.dashboard)
    endpoints.addReader(page.list.address, { kind: 'page', page }, location);
  if (page.publicRoute) endpoints.addPublicRoute(page.publicRoute, location.at('public'));
  const names = [EXPORT];
  for (const placement of ['actions', 'rowActions'] as const) {
    for (const action of page[placement]) {
      const at = location.at(placement, action.name);
      if (names.includes(action.name))
        at.report(`The page already grants something called "${action.name}". Rename it.`);
      names.push(action.name);
      if (action.kind !== 'link' && !page.hasSource)
        at.report('This action needs the page to have a "source".');
      if (isWrite(action))
        for (const path of [action.path, ...action.also])
          endpoints.addWriter(path, { page, action }, at.at(action.kind, 'path'));
    }
  }
}

/** The column that shows the entity's label, if that is text. */
function labelColumnOf({ columns, entity: { label } }: List): string[] | undefined {
  const column = columns.find(({ field }) => field === label && ['text', 'code'].includes(field.type));
  return column && [column.name];
}

function linkModule(linker: Linker, pageId: string): Page['module'] {
  const name = linker.documents.moduleOfPage(pageId);
  if (name === undefined) return undefined;
  const manifest = linker.documents.find('module', name);
  return {
    name,
    title: (manifest && linker.text(manifest.spec.title, manifest.location.at('title'))) ?? name,
  };
}

export function linkPage(context: PageContext, document: Document<PageSpec>): Page {
  const { linker, endpoints, settings } = context;
  const { name: id, spec, location } = document;
  const { section, rowColor, pageSize = 20, pageSizes = [10, 20, 50, 100, 500] } = spec;
  checkKind(linker, document);
  const { insertableWhere, omitsClosed, ...rows } = linkRows(context, document);
  const { list, report } =
    spec.kind === 'report' ? linkReport(linker, document, rows) : { list: rows, report: undefined };
  const shows = linkColumnNames(spec.shows, list, location, location.at('shows'));
  const actionContext = {
    columnNames: Object.keys(spec.columns ?? {}),
    linker,
    pageId: id,
    list,
    settings,
    shows,
  };
  const mode = spec.export?.mode ?? 'server';
  const rowActions = linkActions(actionContext, 'rowActions', spec.rowActions, location);
  const page: Page = {
    id,
    kind: spec.kind,
    screen: spec.screen,
    report,
    dashboard: spec.dashboard,
    tabs: report && linkTabs(linker, document, list),
    refresh: spec.refresh,
    title: linker.text(spec.title, location.at('title')),
    description: linker.text(spec.description, location.at('description')),
    section:
      tryLink(() => linkSection(context, section, location.at('section'))) ?? context.sections.at(-1) ?? '',
    order: spec.order,
    isEssential: spec.essential ?? false,
    isDesignable: spec.designable ?? true,
    isGuarded: spec.guarded ?? false,
    isDesigned: linker.documents.isDesigned(id),
    module: linkModule(linker, id),
    isForEverybody: spec.everybody ?? false,
    isTree: spec.tree ?? false,
    mayBeEmpty: spec.mayBeEmpty ?? false,
    publicRoute: spec.public,
    hasSource: spec.source !== undefined,
    upstream: linkUpstream(linker, endpoints, document, { list, rowActions }),
    list,
    requireFilter: spec.requireFilter ?? false,
    pageSize,
    pageSizes: sortBy(uniq([...pageSizes, pageSize])),
    rowLabel: linkColumnNames(spec.rowLabel, list, location, location.at('rowLabel')) ?? labelColumnOf(list),
    rowColor: rowColor
      ? tryLink(() => linkRowColor(linker, list.entity, rowColor, location.at('rowColor')))
      : undefined,
    export: spec.export && {
      mode,
      limit: Math.min(spec.export.limit ?? Infinity, EXPORT_LIMITS[spec.public ? 'public' : mode]),
    },
    actions: linkActions(actionContext, 'actions', spec.actions, location),
    rowActions,
    insertableWhere,
    omitsClosed,
    needs: spec.needs,
    waiting: linkWaiting(linker, document, list, rowActions),
  };
  if (page.publicRoute) checkPublic(page, location);
  if (page.isTree && !list.entity.parent)
    location.at('tree').report(`${list.entity.name} has no "parent" to nest its rows by.`);
  if (page.isEssential && spec.enabled === false)
    location.at('enabled').report('An essential page cannot be switched off.');
  checkToggles(page, location);
  registerEndpoints(endpoints, page, location);
  return page;
}
