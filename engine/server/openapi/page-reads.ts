/** Describes a page's address: its rows and, if the caller is allowed them, its drill-down and its export. */
import { compact, groupBy, map } from 'lodash-es';
import { canSee, isGranted, withoutHiddenFields } from '../../schema/access.ts';
import type { List, Page, Report } from '../../schema/model.ts';
import {
  BACKGROUND,
  DRILL_DETAIL,
  EXPORT,
  ONLY_ROW,
  REVEAL,
  WAITING,
  WITH_ROW_ACTIONS,
} from '../../schema/protocol.ts';
import { drillListOf, drillTargetOf } from '../../schema/report.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import {
  type ListFeature,
  choiceParam,
  downloadFeature,
  extraFieldsFeature,
  listReply,
  pagingFeature,
  revealFeature,
  sortFeature,
} from './list-features.ts';
import { pageSchemas } from './page-schemas.ts';
import { JOB_REPLY } from './replies.ts';
import { BOOLEAN, listOf, objectOf, oneOf, INTEGER, rowSchema, TEXT } from './json-schemas.ts';
import { WORKBOOK } from '../request-context.ts';

function exportFeature({ t }: ViewContext): ListFeature {
  const params = {
    isExport: { $id: 'isExport', title: t('改为把所有符合条件的记录导出为 .xlsx'), ...BOOLEAN },
    SavedView: { $id: 'SavedView', title: t('导出时使用这个视图的列'), ...TEXT },
  };
  return { params, files: [WORKBOOK] };
}

function backgroundFeature({ t }: ViewContext): ListFeature {
  const flag = {
    $id: BACKGROUND,
    title: t('与 isExport 同用：改为提交一个后台任务，并立即返回它'),
    ...BOOLEAN,
  };
  return { params: { [BACKGROUND]: flag }, replies: [JOB_REPLY] };
}

function drillFeatures(page: Page, report: Report, list: List, context: ViewContext): ListFeature[] {
  const { catalog, caller, t } = context;
  const drills = list.columns.flatMap(({ name, field }) => {
    const measure = report.measures.get(field.name);
    const tally = measure && drillTargetOf(report, measure);
    if (!tally) return [];
    const columns = drillListOf(catalog, page, tally).columns.filter((each) => canSee(each.field, caller));
    const { entity, paths } = tally.side;
    return { name, columns, entity, filters: paths ? [] : list.filters };
  });
  const groups = Object.values(
    groupBy(drills, ({ entity, columns }) => [entity.name, ...map(columns, 'name')].join()),
  );
  const rowActions = { title: t('此行可用的操作'), ...listOf(oneOf([DRILL_DETAIL])) };
  const replies = groups.flatMap((same) =>
    same.slice(0, 1).map((first) => {
      const title = `DrillColumn=${map(same, 'name').join('|')}`;
      const row = rowSchema(first, context);
      return listReply(`${page.id}.${first.name}`, title, {
        ...row,
        properties: { ...row.properties, rowActions },
      });
    }),
  );
  const params = {
    ...choiceParam('DrillColumn', t('改为返回这一列的数字背后的记录'), map(drills, 'name')),
    DrillRow: { $id: 'DrillRow', title: t('只要这一行背后的记录：该行的 key'), ...TEXT },
    ...(report.pivot && {
      DrillPivot: { $id: 'DrillPivot', title: t('只要这一列背后的记录：pivot 中该项的 key'), ...TEXT },
    }),
    [WITH_ROW_ACTIONS]: {
      $id: WITH_ROW_ACTIONS,
      title: t('与 DrillColumn 同用：用 rowActions 标出可以打开详情的记录'),
      ...BOOLEAN,
    },
    ...choiceParam(
      'Without',
      t('不计算也不返回的列'),
      compact([...map(list.columns, 'name'), report.pivot?.group.name]),
      true,
    ),
  };
  return [
    { params, replies },
    sortFeature([...list.columns, ...drills.flatMap(({ columns }) => columns)], t),
  ];
}

/** The details of a panel serve the browser, and are no part of the API. */
function dashboardFeature({ id, title }: Page, { t }: ViewContext): ListFeature {
  const panel = { ...objectOf({ name: TEXT, title: TEXT }), additionalProperties: true };
  const dashboard = { ...objectOf({ title: TEXT, panels: listOf(panel) }), additionalProperties: true };
  return { replies: [{ $id: id, title: `${t(title)} (${id})`, ...dashboard }] };
}

export function pageFeatures(page: Page, context: ViewContext): ListFeature[] {
  const { catalog, caller, t } = context;
  const { id, report, hasSource, upstream } = page;
  if (page.dashboard) return [dashboardFeature(page, context)];
  const list = withoutHiddenFields(page.list, caller);
  const { filters, row, summary, pivot } = pageSchemas(page, context);
  const reply = listReply(
    id,
    `${t(page.title)} (${id})`,
    row,
    summary && { summary, ...(pivot && { pivot }) },
  );
  // A plugin may add to its reply what its screen needs.
  if (!hasSource && !upstream)
    return [
      { params: filters, replies: [{ ...reply, additionalProperties: true }] },
      pagingFeature(t),
      sortFeature(list.columns, t),
    ];
  const waiting = { $id: WAITING, title: t('只要等待调用者处理的记录'), ...BOOLEAN };
  const onlyRow = { $id: ONLY_ROW, title: t('只要这个编号的记录'), ...INTEGER };
  const isStoredList = hasSource && !report;
  const mayExport = page.export && isGranted(catalog, caller, page, EXPORT);
  return compact([
    { params: filters, replies: [reply] },
    pagingFeature(t),
    ...(report ? drillFeatures(page, report, list, context) : [sortFeature(list.columns, t)]),
    extraFieldsFeature(list, t),
    mayExport && exportFeature(context),
    mayExport && hasSource && !page.publicRoute && backgroundFeature(context),
    isStoredList && page.waiting.length > 0 && { params: { [WAITING]: waiting } },
    isStoredList && { params: { [ONLY_ROW]: onlyRow } },
    isStoredList && downloadFeature(list, t),
    isStoredList && isGranted(catalog, caller, page, REVEAL) && revealFeature(list, t),
  ]);
}
