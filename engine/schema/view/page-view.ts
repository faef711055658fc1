import { sortBy } from 'lodash-es';
import {
  canBeRevealed,
  canSee,
  isGranted,
  isInActionAudience,
  withoutHiddenFields,
  actionShownCondition,
  matchingParties,
} from '../access.ts';
import { dayOf, shiftDay } from '../calendar.ts';
import { isInAudience, PUBLIC } from '../caller.ts';
import { allOf } from '../conditions.ts';
import type { Action, Condition, Detail, Entity, Filter, List, Page, Tab, Timeline } from '../model.ts';
import { DRILL_DETAIL, EXPORT, fillPlaceholders, REVEAL } from '../protocol.ts';
import { DOCUMENT_SCREEN, DOCUMENTS } from './document-view.ts';
import { bucketOf, startOfPeriod } from '../periods.ts';
import { underlyingField } from '../report.ts';
import { reportView } from './report-view.ts';
import { columnView, inputView, kindView, ownValue, urlOf, type ViewContext } from './value-view.ts';
import type {
  ActionView,
  ColumnView,
  ActionBehaviorView,
  DetailView,
  FilterView,
  PageSummary,
  PageView,
  TabView,
} from './views.ts';

/** A report starts with a whole period, since a part of one would be shown under the name of the whole. */
function firstDayOf({ since, format, field }: Filter, { report }: Page): string | undefined {
  if (!since) return undefined;
  const day = shiftDay(dayOf(new Date()), since);
  const group = report?.groups.find((each) => underlyingField(each) === field);
  const size = group && bucketOf(group);
  const isMonth = (format ?? field.type) === 'month';
  const first = size && size !== 'hour' && !(isMonth && size === 'week') ? startOfPeriod(day, size) : day;
  return first.slice(0, isMonth ? 7 : 10);
}

function filterView(filter: Filter, page: Page, context: ViewContext): FilterView {
  const { caller, t } = context;
  const { name, field, op, params, format, dependsOn = [], disabledBy = [] } = filter;
  const input = inputView(field, page, context, filter);
  const hasNoOptions = field.target !== undefined && !input.dropdown && !input.locked;
  const isOffered =
    !filter.hidden && !hasNoOptions && (!filter.shownTo || isInAudience(caller, filter.shownTo));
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
        ? ownValue(field, context)
        : (filter.default ?? firstDayOf(filter, page)),
    variants: Object.values(filter.variants ?? {}).map(({ when, title }) => ({ when, title: t(title) })),
  };
}

function columnViews(
  { columns }: Pick<List, 'columns'>,
  page: Page,
  { catalog, caller, t }: ViewContext,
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
  { caller, t }: ViewContext,
): TabView | [] {
  const views = events.map(({ name: event, title: eventTitle, color, columns }) => {
    const visible = columns
      .filter(({ field }) => canSee(field, caller))
      .map((column) => columnView(column, t));
    return [event, { title: t(eventTitle), color, columns: visible }] as const;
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

function detailView({ title, record, tabs }: Detail, page: Page, context: ViewContext): DetailView {
  const views = tabs.flatMap((tab): TabView | [] =>
    tab.timeline
      ? timelineView(tab, tab.timeline, context)
      : {
          name: tab.name,
          title: context.t(tab.title),
          columns: columnViews(tab, page, context),
          shownWith: tab.shownWith,
          rows: tab.rows && { url: urlOf(tab.rows.list.address), layout: tab.rows.layout },
        },
  );
  const visible = views.filter(({ columns, events }) => columns.length > 0 || events);
  return {
    title: context.t(title),
    url: urlOf(record.address),
    label: record.entity.label.name,
    tabs: visible,
  };
}

function behaviorView(page: Page, action: Action, context: ViewContext): ActionBehaviorView {
  const { entity } = page.list;
  switch (action.kind) {
    case 'detail':
      return { kind: 'detail', detail: detailView(entity.detail as Detail, page, context) };
    case 'document': {
      const path = `${page.id}/${action.name}`;
      return {
        kind: 'link',
        address: `${DOCUMENT_SCREEN}/${path}?Id={id}`,
        documentUrl: `${DOCUMENTS}/${path}`,
      };
    }
    case 'link': {
      const { settings = {} } = context.catalog.region;
      return { kind: 'link', address: fillPlaceholders(action.address, (name) => settings[name]) };
    }
    case 'import': {
      const url = `/api/import/${entity.name}`;
      const templateUrl = urlOf({ path: `${url}/template`, params: { Page: page.id } });
      return {
        kind: 'import',
        url,
        templateUrl,
        given: entity.importGivenFields.map((field) => inputView(field, page, context, field)),
      };
    }
    default:
      return {
        kind: action.kind,
        method: action.method,
        url: urlOf({ path: action.path, params: { ...action.params, Page: page.id, Action: action.name } }),
        carry: action.carry,
        locks: action.locks,
        subject: action.transition && context.t(page.title),
        formUrl: action.layout.length > 0 ? `/api/forms/${page.id}/${action.name}` : undefined,
      };
  }
}

export function grantedActions(page: Page, actions: Action[], { catalog, caller }: ViewContext): Action[] {
  return actions.filter(
    (action) =>
      !action.hidden &&
      isInActionAudience(action, caller) &&
      isGranted(catalog, caller, page, action.name) &&
      matchingParties(action, caller)?.length !== 0,
  );
}

/** The page's rows that wait for the caller's action, or undefined if there can be none. */
export function waitingCondition(page: Page, context: ViewContext): Condition | undefined {
  const of = page.waiting
    .filter(({ action }) => grantedActions(page, [action], context).length > 0)
    .map(({ action, when }) => allOf(when, actionShownCondition(action, context.caller)));
  return of.length > 0 ? { kind: 'any', of } : undefined;
}

/**
 * A report grants no detail. The rows behind its cells open theirs as one of the caller's lists would, so the action
 * is conditional. Undefined if no such list offers the entity's detail.
 */
function drillDetailView(
  entity: Entity,
  preferred: string | undefined,
  context: ViewContext,
): ActionView | undefined {
  const lists = [...context.catalog.pages.values()].filter(({ list }) => list.entity === entity);
  for (const page of sortBy(lists, ({ id }) => id !== preferred)) {
    const [action] = grantedActions(
      page,
      page.rowActions.filter(({ kind }) => kind === 'detail'),
      context,
    );
    if (!action) continue;
    const title = context.t(action.title);
    return {
      ...behaviorView(page, action, context),
      name: DRILL_DETAIL,
      title,
      bulk: false,
      danger: false,
      conditional: true,
    };
  }
  return undefined;
}

export function pageSummary({ id, title, kind, list }: Page, { t }: ViewContext): PageSummary {
  return { id, title: t(title), kind, url: urlOf(list.address) };
}

export function pageView(page: Page, context: ViewContext): PageView {
  const { catalog, caller, t } = context;
  const { description, requireFilter, pageSize, pageSizes, rowColor, screen, refresh, report } = page;
  const actionViews = (actions: Action[]): ActionView[] =>
    grantedActions(page, actions, context).map((action) => {
      const { name, title, bulk, danger, shownWhen, warning, shows } = action;
      return {
        ...behaviorView(page, action, context),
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
    ...pageSummary(page, context),
    description: description && t(description),
    hasSource: page.hasSource,
    requireFilter,
    pageSize,
    pageSizes,
    screen,
    refresh,
    tabs: page.tabs?.map(({ name, title }) => ({ name, title: t(title) })),
    rowLabel: page.rowLabel,
    hasWaiting: waitingCondition(page, context) && true,
    report:
      report &&
      reportView(page, report, context, (entity, preferred) => drillDetailView(entity, preferred, context)),
    columns: columnViews(page.list, page, context),
    parent: page.isTree ? page.list.entity.parent?.name : undefined,
    filters: withoutHiddenFields(page.list, caller).filters.map((filter) =>
      filterView(filter, page, context),
    ),
    rowColor:
      rowColor && canSee(rowColor, caller) ? { ...kindView(rowColor, t), name: rowColor.name } : undefined,
    export: isGranted(catalog, caller, page, EXPORT) ? page.export : undefined,
    actions: actionViews(page.actions),
    rowActions: actionViews(page.rowActions),
  };
}
