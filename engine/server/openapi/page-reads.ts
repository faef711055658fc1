/** What a page's address does: its rows and, as far as the caller may, the rows behind its counts and its export. */
import { compact, groupBy, map } from 'lodash-es';
import { canSee, isGranted, narrow } from '../../schema/access.ts';
import type { List, Page, Report } from '../../schema/model.ts';
import { BACKGROUND, EXPORT, REVEAL, WAITING } from '../../schema/protocol.ts';
import { drillListOf, isTally } from '../../schema/report.ts';
import type { Viewer } from '../../schema/view/value-view.ts';
import { WORKBOOK } from './description.ts';
import {
  type Ability,
  choice,
  downloading,
  extraFields,
  listReply,
  paging,
  revealing,
  sorting,
} from './list-parts.ts';
import { pageShapes } from './page-shapes.ts';
import { JOB_REPLY } from './replies.ts';
import { FLAG, rowSchema, TEXT } from './shapes.ts';

function exporting({ t }: Viewer): Ability {
  const params = {
    isExport: { $id: 'isExport', title: t('改为把所有符合条件的记录导出为 .xlsx'), ...FLAG },
    SavedView: { $id: 'SavedView', title: t('导出时使用这个视图的列'), ...TEXT },
  };
  return { params, files: [WORKBOOK] };
}

function queueing({ t }: Viewer): Ability {
  const flag = { $id: BACKGROUND, title: t('与 isExport 同用：改为提交一个后台任务，并立即返回它'), ...FLAG };
  return { params: { [BACKGROUND]: flag }, replies: [JOB_REPLY] };
}

function drilling(page: Page, report: Report, list: List, viewer: Viewer): Ability[] {
  const { catalog, caller, t } = viewer;
  const drills = list.columns.flatMap(({ name, field }) => {
    const tally = report.measures.get(field.name);
    if (!tally || !isTally(tally)) return [];
    const columns = drillListOf(catalog, page, tally).columns.filter((each) => canSee(each.field, caller));
    const { entity, paths } = tally.side;
    return { name, columns, entity, filters: paths ? [] : list.filters };
  });
  const alike = Object.values(
    groupBy(drills, ({ entity, columns }) => [entity.name, ...map(columns, 'name')].join()),
  );
  const replies = alike.flatMap((same) =>
    same.slice(0, 1).map((first) => {
      const title = `DrillColumn=${map(same, 'name').join('|')}`;
      return listReply(`${page.id}.${first.name}`, title, rowSchema(first, viewer));
    }),
  );
  const params = {
    ...choice('DrillColumn', t('改为返回这一列的数字背后的记录'), map(drills, 'name')),
    DrillRow: { $id: 'DrillRow', title: t('只要这一行背后的记录：该行的 key'), ...TEXT },
    ...choice('Without', t('不计算也不返回的列'), map(list.columns, 'name'), true),
  };
  return [{ params, replies }, sorting([...list.columns, ...drills.flatMap(({ columns }) => columns)], t)];
}

export function pageAbilities(page: Page, viewer: Viewer): Ability[] {
  const { catalog, caller, t } = viewer;
  const { id, report, hasSource, upstream } = page;
  const list = narrow(page.list, caller);
  const { filters, row, summary } = pageShapes(page, viewer);
  const reply = listReply(id, `${t(page.title)} (${id})`, row, summary && { summary });
  // A plugin may add to its reply what its screen needs.
  if (!hasSource && !upstream)
    return [
      { params: filters, replies: [{ ...reply, additionalProperties: true }] },
      paging(t),
      sorting(list.columns, t),
    ];
  const waiting = { $id: WAITING, title: t('只要等待调用者处理的记录'), ...FLAG };
  const isStoredList = hasSource && !report;
  const mayExport = page.export && isGranted(catalog, caller, page, EXPORT);
  return compact([
    { params: filters, replies: [reply] },
    paging(t),
    ...(report ? drilling(page, report, list, viewer) : [sorting(list.columns, t)]),
    extraFields(list, t),
    mayExport && exporting(viewer),
    mayExport && hasSource && !page.publicRoute && queueing(viewer),
    isStoredList && page.waiting.length > 0 && { params: { [WAITING]: waiting } },
    isStoredList && downloading(list, t),
    isStoredList && isGranted(catalog, caller, page, REVEAL) && revealing(list, t),
  ]);
}
