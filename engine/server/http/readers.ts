/** Serves the read endpoints that schemas declare, with one function for each kind of reader. */
import type { Readable } from 'node:stream';
import { actionShownCondition, canSee } from '../../schema/access.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Page, ReadEndpoint } from '../../schema/model.ts';
import { BACKGROUND, REVEAL } from '../../schema/protocol.ts';
import { type DashboardView, dashboardView } from '../../schema/view/dashboard-view.ts';
import { grantedActions } from '../../schema/view/page-view.ts';
import { authorizeExport, prepareExport } from '../export/page-export.ts';
import { enqueueExport } from '../jobs/enqueue.ts';
import { forReport } from '../runtime.ts';
import { logPersonalFilters } from '../query/personal-search.ts';
import { readReport } from '../report/read-report.ts';
import { exportUpstream } from '../upstream/export-upstream.ts';
import { readUpstream } from '../upstream/read-upstream.ts';
import { type RequestContext, assertGranted, sendWorkbook } from '../request-context.ts';
import { readRecord, readTab, readDetailTimeline } from './detail-readers.ts';
import { readDropdown } from './dropdown-reader.ts';
import { pageQuery, PARAMS_WITHOUT_ROW_ID, openList } from '../report/page-query.ts';
import { reveal } from './reveal.ts';
import { replyWithRows, pagingOf } from './rows-reply.ts';

async function exportPage(context: RequestContext, page: Page): Promise<unknown> {
  const write = page.upstream ? upstreamExport(context, page) : prepareExport(context, page);
  if (context.params.flag(BACKGROUND)) return enqueueExport(context, page);
  await context.limitExports?.(context);
  return sendWorkbook(context, context.t(page.title), await write());
}

function upstreamExport(context: RequestContext, page: Page): () => Promise<Readable> {
  const list = openList(context, page.list, PARAMS_WITHOUT_ROW_ID);
  const { limit, options } = authorizeExport(context, page);
  return () => exportUpstream(context, page, list, limit, options);
}

function readDashboardPage(context: RequestContext, { title }: Page, name: string): DashboardView {
  context.params.rejectUnknown([]);
  return dashboardView({ ...getOrThrow(context.catalog.dashboards, name), title }, context, context.now);
}

async function readPageRows(context: RequestContext, page: Page): Promise<unknown> {
  const { params, caller } = context;
  assertGranted(context, page);
  await logPersonalFilters(context, page.list, page.title);
  if (params.flag('isExport')) return exportPage(context, page);
  if (page.dashboard) return readDashboardPage(context, page, page.dashboard);
  if (page.upstream)
    return readUpstream(
      context,
      page,
      openList(context, page.list, PARAMS_WITHOUT_ROW_ID),
      pagingOf(context, page.pageSize),
    );
  const requested = pageQuery(context, page);
  if (requested.kind === 'report')
    return readReport(forReport(context), requested.query, pagingOf(context, page.pageSize));
  const { query } = requested;
  if (requested.kind === 'drill') return replyWithRows(forReport(context), query, page.pageSize);
  const revealed = params.id('RevealRow');
  if (revealed) {
    assertGranted(context, page, REVEAL);
    return reveal(context, query, revealed, page.title);
  }
  const { parent } = page.list.entity;
  if (page.isTree && parent) query.select[parent.name] = parent;
  if (page.rowColor && canSee(page.rowColor, caller)) query.select[page.rowColor.name] = page.rowColor;
  const conditional = grantedActions(page, page.rowActions, context).filter(({ shownWhen }) => shownWhen);
  query.offers = Object.fromEntries(
    conditional.map((action) => [action.name, actionShownCondition(action, caller)]),
  );
  return replyWithRows(context, query, page.pageSize);
}

export function handleRead(context: RequestContext, reader: ReadEndpoint): unknown {
  return context.queue ? context.queue.run(context, () => read(context, reader)) : read(context, reader);
}

function read(context: RequestContext, reader: ReadEndpoint): unknown {
  switch (reader.kind) {
    case 'page':
      // The reader holds the page as the files declare it. The catalog's copy has the column configuration applied.
      return readPageRows(context, getOrThrow(context.catalog.pages, reader.page.id));
    case 'record':
      return readRecord(context, reader.record);
    case 'tab':
      return readTab(context, reader.owner, reader.rows);
    case 'timeline':
      return readDetailTimeline(context, reader.owner, reader.timeline);
    case 'dropdown':
      return readDropdown(context, reader.dropdown);
    case 'dictionary':
      return reader.options
        .filter(({ offered }) => offered !== false)
        .map(({ value, title }) => ({ id: value, name: context.t(title) }));
  }
}
