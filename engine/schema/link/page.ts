import { find, has, map, omit, sortBy, uniq } from 'lodash-es';
import { PUBLIC } from '../caller.ts';
import { allOf, inService } from '../conditions.ts';
import type { Document } from '../load/documents.ts';
import { attempt, type Site } from '../load/site.ts';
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

function keptBy({ source }: PageSpec, entity: Entity, site: Site): Condition {
  if (!source?.retired) return inService(entity);
  const retired =
    entity.retired ?? site.at('source', 'retired').fail(`${entity.name} declares no "retired" rows.`);
  return source.retired === true ? retired : ALWAYS;
}

function linkRows(
  context: PageContext,
  document: Document<PageSpec>,
): List & Pick<Page, 'takes' | 'omitsClosed'> {
  const { linker } = context;
  const { name, spec, site } = document;
  const { source } = spec;
  const entity = source
    ? linker.entity(source.entity, site.at('source', 'entity'))
    : entityOfColumns(linker, document);
  const kept = keptBy(spec, entity, site);
  const takes = attempt(() => linkWhere(linker, entity, source?.where, site.at('source', 'where'))) ?? NEVER;
  // A report's columns and order are not those of the rows that it groups.
  const own = spec.kind === 'report' ? omit(spec, 'columns', 'sort') : spec;
  const list = linkList(linker, entity, own, site, `/api/data/${name}`);
  const open = withoutClosed(entity, spec, takes, list.filters);
  return { ...list, where: allOf(kept, open, takes), takes, omitsClosed: open !== undefined };
}

/** Reports keys that belong to another kind of page. */
function checkKind({ parts }: Linker, { spec, site }: Document<PageSpec>): void {
  const { kind, screen } = spec;
  const stray = [
    'source.groupBy',
    'source.buckets',
    'source.beside',
    'source.within',
    'source.measures',
    'drill',
    'chart',
    'tabs',
  ].find((key) => has(spec, key));
  if (kind !== 'report' && stray)
    site.at(...stray.split('.')).fail('Only a report has this. Say "kind": "report".');
  if ((kind === 'plugin') !== (screen !== undefined))
    site.at('screen').fail('"screen" and "kind": "plugin" go together.');
  if (screen) site.at('screen').expect(screen, parts.screens, 'screen');
}

function linkRowColor(linker: Linker, entity: Entity, name: string, site: Site): Field {
  const field = linker.field(entity, name, site);
  if (!field.options?.some(({ color }) => color)) site.fail(`"${name}" has no dictionary with colours.`);
  return field;
}

/** Anybody can call a public page, so it only reads, and only what is marked for the public. */
function checkPublic({ hasSource, list, actions, rowActions }: Page, site: Site): void {
  if (hasSource && !list.entity.scope.has(PUBLIC))
    site.at('public').report(`The public sees no ${list.entity.name}. Add "public" to its scope.`);
  for (const { name, field } of list.columns) {
    if (!field.public)
      site.at('columns', name).report(`"${field.name}" is not marked "public" in its entity.`);
  }
  for (const [place, all] of Object.entries({ actions, rowActions })) {
    const writing = all.find(({ kind }) => kind !== 'detail' && kind !== 'link');
    if (writing) site.at(place, writing.name).report('A public page cannot write. Remove this action.');
  }
}

/** A page whose section a patch has removed goes into the default section. */
function linkSection(
  { linker, sections }: PageContext,
  section: string | undefined,
  site: Site,
): string | undefined {
  if (!section || linker.documents.find('menu', 'menu')?.site.at('sections', section).isRemoved)
    return undefined;
  return site.expect(section, sections, 'section');
}

function checkToggles({ list, rowActions }: Page, site: Site): void {
  for (const { name, field, toggle } of list.columns) {
    if (!toggle || site.at('rowActions', toggle).isRemoved) continue;
    const action = rowActions.find((each) => each.name === toggle);
    const inputs = action?.kind === 'update' ? action.inputs : [];
    if (field.type !== 'boolean' || name !== field.name || !inputs.some((input) => input.field === field))
      site
        .at('columns', name, 'toggle')
        .report(`A toggle is a boolean column, and names a row action that updates "${name}".`);
  }
}

function linkTabs(linker: Linker, { spec, site }: Document<PageSpec>, { columns }: List): Page['tabs'] {
  const keys = new Set<string>();
  for (const { name, tab, key = name } of columns) {
    const at = site.at('columns', name);
    if (tab) attempt(() => at.at('tab').expect(tab, Object.keys(spec.tabs ?? {}), 'tab'));
    if (keys.has(key)) at.at('key').report(`Another column has the key "${key}". Change one.`);
    keys.add(key);
  }
  return (
    spec.tabs &&
    site.at('tabs').each(spec.tabs, (title, name, at) => ({ name, title: linker.text(title, at) }))
  );
}

function linkWaiting(
  linker: Linker,
  { spec, site }: Document<PageSpec>,
  { entity }: List,
  rowActions: Action[],
): Page['waiting'] {
  return site
    .at('waiting')
    .each(spec.waiting, (where, name, at) => {
      const action = find(rowActions, { name });
      // An action that a patch has removed, or that has its own error, is skipped without another error.
      if (!site.at('rowActions', name).isDeclared) at.expect(name, map(rowActions, 'name'), 'row action');
      return action && { action, when: linkWhere(linker, entity, where, at) };
    })
    .filter((each) => each !== undefined);
}

export function registerEndpoints(endpoints: Endpoints, page: Page, site: Site): void {
  if (page.hasSource || page.upstream) endpoints.addReader(page.list.address, { kind: 'page', page }, site);
  if (page.publicRoute) endpoints.addPublicRoute(page.publicRoute, site.at('public'));
  const names = [EXPORT];
  for (const place of ['actions', 'rowActions'] as const) {
    for (const action of page[place]) {
      const at = site.at(place, action.name);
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

export function linkPage(context: PageContext, document: Document<PageSpec>): Page {
  const { linker, endpoints, settings } = context;
  const { name: id, spec, site } = document;
  const { section, rowColor, pageSize = 20, pageSizes = [10, 20, 50, 100, 500] } = spec;
  checkKind(linker, document);
  const { takes, omitsClosed, ...rows } = linkRows(context, document);
  const { list, report } =
    spec.kind === 'report' ? linkReport(linker, document, rows) : { list: rows, report: undefined };
  const shows = linkColumnNames(spec.shows, list, site, site.at('shows'));
  const actionContext = { linker, pageId: id, list, settings, shows };
  const mode = spec.export?.mode ?? 'server';
  const rowActions = linkActions(actionContext, 'rowActions', spec.rowActions, site);
  const page: Page = {
    id,
    kind: spec.kind,
    screen: spec.screen,
    report,
    tabs: report && linkTabs(linker, document, list),
    refresh: spec.refresh,
    title: linker.text(spec.title, site.at('title')),
    description: linker.text(spec.description, site.at('description')),
    section:
      attempt(() => linkSection(context, section, site.at('section'))) ?? context.sections.at(-1) ?? '',
    order: spec.order,
    isEssential: spec.essential ?? false,
    isGuarded: spec.guarded ?? false,
    isDesigned: linker.documents.isDesigned(id),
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
    rowLabel: linkColumnNames(spec.rowLabel, list, site, site.at('rowLabel')) ?? labelColumnOf(list),
    rowColor: rowColor
      ? attempt(() => linkRowColor(linker, list.entity, rowColor, site.at('rowColor')))
      : undefined,
    export: spec.export && {
      mode,
      limit: Math.min(spec.export.limit ?? Infinity, EXPORT_LIMITS[spec.public ? 'public' : mode]),
    },
    actions: linkActions(actionContext, 'actions', spec.actions, site),
    rowActions,
    takes,
    omitsClosed,
    needs: spec.needs,
    waiting: linkWaiting(linker, document, list, rowActions),
  };
  if (page.publicRoute) checkPublic(page, site);
  if (page.isTree && !list.entity.parent)
    site.at('tree').report(`${list.entity.name} has no "parent" to nest its rows by.`);
  if (page.isEssential && spec.enabled === false)
    site.at('enabled').report('An essential page cannot be switched off.');
  checkToggles(page, site);
  registerEndpoints(endpoints, page, site);
  return page;
}
