import { canBeRevealed, canSee, isGranted, isMeantFor, narrow, offeredTo, partiesOf } from '../access.ts';
import { dayOf, shiftDay } from '../calendar.ts';
import { isAmong, PUBLIC } from '../caller.ts';
import { allOf } from '../conditions.ts';
import type { Action, Condition, Detail, Filter, List, Page, Tab, Timeline } from '../model.ts';
import { EXPORT, fillPlaceholders, REVEAL } from '../protocol.ts';
import { reportView } from './report-view.ts';
import { columnView, inputView, kindView, ownValue, urlOf, type Viewer } from './value-view.ts';
import type {
  ActionView,
  ColumnView,
  DeedView,
  DetailView,
  FilterView,
  PageSummary,
  PageView,
  TabView,
} from './views.ts';

function firstDayOf({ since, format, field }: Filter): string | undefined {
  return since && shiftDay(dayOf(new Date()), since).slice(0, (format ?? field.type) === 'month' ? 7 : 10);
}

function filterView(filter: Filter, page: Page, viewer: Viewer): FilterView {
  const { caller, t } = viewer;
  const { name, field, op, params, format, dependsOn = [], disabledBy = [] } = filter;
  const input = inputView(field, page, viewer, filter);
  const hasNoOptions = field.target !== undefined && !input.dropdown && !input.locked;
  const isOffered = !filter.hidden && !hasNoOptions && (!filter.shownTo || isAmong(caller, filter.shownTo));
  return {
    ...input,
    name,
    field: field.name,
    op,
    params,
    format,
    dependsOn,
    disabledBy,
    pair: filter.pair,
    immediate: filter.immediate,
    placeholder: filter.placeholder && t(filter.placeholder),
    multiple: op === 'in' || filter.multiple,
    place: !isOffered ? 'nowhere' : filter.advanced ? 'advanced' : 'bar',
    default:
      filter.own?.[caller.kind] === 'default'
        ? ownValue(field, viewer)
        : (filter.default ?? firstDayOf(filter)),
    variants: Object.values(filter.variants ?? {}).map(({ when, title }) => ({ when, title: t(title) })),
  };
}

function columnViews(
  { columns }: Pick<List, 'columns'>,
  page: Page,
  { catalog, caller, t }: Viewer,
): ColumnView[] {
  const mayReveal = page.hasSource && isGranted(catalog, caller, page, REVEAL);
  return columns
    .filter(({ field }) => canSee(field, caller))
    .map((column) => ({
      ...columnView(column, t),
      revealable: (mayReveal && canBeRevealed(column.field)) || undefined,
    }));
}

function timelineView(
  { name, title }: Tab,
  { address, events }: Timeline,
  { caller, t }: Viewer,
): TabView | [] {
  const views = events.map(({ name: event, title: words, color, columns }) => {
    const visible = columns
      .filter(({ field }) => canSee(field, caller))
      .map((column) => columnView(column, t));
    return [event, { title: t(words), color, columns: visible }] as const;
  });
  return caller.kind === PUBLIC
    ? []
    : {
        name,
        title: t(title),
        columns: [],
        rows: { url: urlOf(address), layout: 'timeline' },
        events: Object.fromEntries(views),
      };
}

function detailView({ title, record, tabs }: Detail, page: Page, viewer: Viewer): DetailView {
  const views = tabs.flatMap((tab): TabView | [] =>
    tab.timeline
      ? timelineView(tab, tab.timeline, viewer)
      : {
          name: tab.name,
          title: viewer.t(tab.title),
          columns: columnViews(tab, page, viewer),
          shownWith: tab.shownWith,
          rows: tab.rows && { url: urlOf(tab.rows.list.address), layout: tab.rows.layout },
        },
  );
  const visible = views.filter(({ columns, events }) => columns.length > 0 || events);
  return {
    title: viewer.t(title),
    url: urlOf(record.address),
    label: record.entity.label.name,
    tabs: visible,
  };
}

function deedView(page: Page, action: Action, viewer: Viewer): DeedView {
  const { entity } = page.list;
  switch (action.kind) {
    case 'detail':
      return { kind: 'detail', detail: detailView(entity.detail as Detail, page, viewer) };
    case 'link': {
      const { settings = {} } = viewer.catalog.region;
      return { kind: 'link', address: fillPlaceholders(action.address, (name) => settings[name]) };
    }
    case 'import': {
      const url = `/api/import/${entity.name}`;
      const templateUrl = urlOf({ path: `${url}/template`, params: { Page: page.id } });
      return {
        kind: 'import',
        url,
        templateUrl,
        given: entity.given.map((field) => inputView(field, page, viewer, field)),
      };
    }
    default:
      return {
        kind: action.kind,
        method: action.method,
        url: urlOf({ path: action.path, params: { ...action.params, Page: page.id, Action: action.name } }),
        carry: action.carry,
        formUrl: action.inputs.length > 0 ? `/api/forms/${page.id}/${action.name}` : undefined,
      };
  }
}

export function grantedActions(page: Page, actions: Action[], { catalog, caller }: Viewer): Action[] {
  return actions.filter(
    (action) =>
      !action.hidden &&
      isMeantFor(action, caller) &&
      isGranted(catalog, caller, page, action.name) &&
      partiesOf(action, caller)?.length !== 0,
  );
}

/** The page's rows that wait for the caller's action, or undefined if there can be none. */
export function waitingOn(page: Page, viewer: Viewer): Condition | undefined {
  const of = page.waiting
    .filter(({ action }) => grantedActions(page, [action], viewer).length > 0)
    .map(({ action, when }) => allOf(when, offeredTo(action, viewer.caller)));
  return of.length > 0 ? { kind: 'any', of } : undefined;
}

export function pageSummary({ id, title, kind, list }: Page, { t }: Viewer): PageSummary {
  return { id, title: t(title), kind, url: urlOf(list.address) };
}

export function pageView(page: Page, viewer: Viewer): PageView {
  const { catalog, caller, t } = viewer;
  const { description, requireFilter, pageSize, pageSizes, rowColor, screen, refresh, report } = page;
  const actionViews = (actions: Action[]): ActionView[] =>
    grantedActions(page, actions, viewer).map((action) => {
      const { name, title, bulk, danger, shownWhen, warning, shows } = action;
      return {
        ...deedView(page, action, viewer),
        name,
        title: t(title),
        bulk: bulk !== false,
        danger,
        shows,
        warning: warning && t(warning),
        trial: action.trial && t(action.trial),
        conditional: shownWhen !== undefined,
      };
    });
  return {
    ...pageSummary(page, viewer),
    description: description && t(description),
    hasSource: page.hasSource,
    requireFilter,
    pageSize,
    pageSizes,
    screen,
    refresh,
    tabs: page.tabs?.map(({ name, title }) => ({ name, title: t(title) })),
    rowLabel: page.rowLabel,
    hasWaiting: waitingOn(page, viewer) && true,
    report: report && reportView(page, report, viewer),
    columns: columnViews(page.list, page, viewer),
    parent: page.isTree ? page.list.entity.parent?.name : undefined,
    filters: narrow(page.list, caller).filters.map((filter) => filterView(filter, page, viewer)),
    rowColor:
      rowColor && canSee(rowColor, caller) ? { ...kindView(rowColor, t), name: rowColor.name } : undefined,
    export: isGranted(catalog, caller, page, EXPORT) ? page.export : undefined,
    actions: actionViews(page.actions),
    rowActions: actionViews(page.rowActions),
  };
}
