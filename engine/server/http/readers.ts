/** Serves the read endpoints that schemas declare, with one function for each kind of reader. */
import type { Readable } from 'node:stream';
import { omit } from 'lodash-es';
import { canSee, offeredTo, pickerOf, scopeOf } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import { named } from '../../schema/fields.ts';
import { type Dropdown, NEVER, type Page, type Reader } from '../../schema/model.ts';
import { nest } from '../../schema/nest.ts';
import { BACKGROUND, REVEAL } from '../../schema/protocol.ts';
import { grantedActions } from '../../schema/view/page-view.ts';
import { exportTerms, pageExport } from '../export/page-export.ts';
import { askForExport } from '../jobs/ask.ts';
import { forReport } from '../platform.ts';
import { listQuery } from '../query/list-query.ts';
import { readRows } from '../query/read.ts';
import { readReport } from '../report/read-report.ts';
import { exportUpstream } from '../upstream/export-upstream.ts';
import { readUpstream } from '../upstream/read-upstream.ts';
import { type Call, expectGranted, notAllowed, sendWorkbook } from './call.ts';
import { answerRecord, answerTab, answerTimeline } from './detail-readers.ts';
import { pageQuery, WITHOUT_ROWS } from './page-query.ts';
import { reveal } from './reveal.ts';
import { answerRows, openList, pagingOf } from './rows-reply.ts';

async function answerExport(call: Call, page: Page): Promise<unknown> {
  const write = page.upstream ? upstreamExport(call, page) : pageExport(call, page);
  if (call.params.flag(BACKGROUND)) return askForExport(call, page);
  await call.limitExports?.(call);
  return sendWorkbook(call, call.t(page.title), await write());
}

function upstreamExport(call: Call, page: Page): () => Promise<Readable> {
  const list = openList(call, page.list, WITHOUT_ROWS);
  const { limit, order } = exportTerms(call, page);
  return () => exportUpstream(call, page, list, limit, order);
}

async function answerPage(call: Call, page: Page): Promise<unknown> {
  const { params, caller } = call;
  expectGranted(call, page);
  if (params.flag('isExport')) return answerExport(call, page);
  if (page.upstream)
    return readUpstream(call, page, openList(call, page.list, WITHOUT_ROWS), pagingOf(call, page.pageSize));
  const asked = pageQuery(call, page);
  if (asked.kind === 'report') return readReport(forReport(call), asked.query, pagingOf(call, page.pageSize));
  const { query } = asked;
  if (asked.kind === 'drill') return answerRows(forReport(call), query, page.pageSize);
  const revealed = params.id('RevealRow');
  if (revealed) {
    expectGranted(call, page, REVEAL);
    return reveal(call, query, revealed, page.title);
  }
  const { parent } = page.list.entity;
  if (page.isTree && parent) query.select[parent.name] = parent;
  if (page.rowColor && canSee(page.rowColor, caller)) query.select[page.rowColor.name] = page.rowColor;
  const conditional = grantedActions(page, page.rowActions, call).filter(({ shownWhen }) => shownWhen);
  query.offers = Object.fromEntries(conditional.map((action) => [action.name, offeredTo(action, caller)]));
  return answerRows(call, query, page.pageSize);
}

async function answerDropdown(call: Call, dropdown: Dropdown): Promise<unknown> {
  const { entity } = dropdown;
  if (call.caller.kind === PUBLIC && scopeOf(entity, call.caller) === NEVER) throw notAllowed(call);
  const rows = await readRows(
    { ...call, caller: pickerOf(dropdown, call.caller) },
    listQuery(openList(call, dropdown), call.params),
  );
  const parent = entity.parent?.name;
  return parent ? nest<object>(rows, parent, (row, children) => ({ ...omit(row, parent), children })) : rows;
}

export function answer(call: Call, reader: Reader): unknown {
  return call.queue ? call.queue.run(call, () => read(call, reader)) : read(call, reader);
}

function read(call: Call, reader: Reader): unknown {
  switch (reader.kind) {
    case 'page':
      // The reader holds the page as the files declare it. The catalog's copy has the column configuration applied.
      return answerPage(call, named(call.catalog.pages, reader.page.id));
    case 'record':
      return answerRecord(call, reader.record);
    case 'tab':
      return answerTab(call, reader.owner, reader.rows);
    case 'timeline':
      return answerTimeline(call, reader.owner, reader.timeline);
    case 'dropdown':
      return answerDropdown(call, reader.dropdown);
    case 'dictionary':
      return reader.options
        .filter(({ offered }) => offered !== false)
        .map(({ value, title }) => ({ id: value, name: call.t(title) }));
  }
}
