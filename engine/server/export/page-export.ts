import type { ReadStream } from 'node:fs';
import type { Page } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { BACKGROUND, EXPORT } from '../../schema/protocol.ts';
import { drillColumns } from '../../schema/view/report-view.ts';
import { expectGranted } from '../http/call.ts';
import { type Asking, pageQuery } from '../http/page-query.ts';
import { forReport } from '../platform.ts';
import { Refusal } from '../refusal.ts';
import { exportList, type ExportOrder, exportReport } from './export-list.ts';

/** Throws if the caller may not export this page. Otherwise returns the row limit and the options. */
export function exportTerms(asking: Asking, page: Page): { limit: number; order: ExportOrder } {
  const { params } = asking;
  if (!page.export) throw new Refusal('forbidden', phrase('此页面不能导出'));
  expectGranted(asking, page, EXPORT);
  const drill = { title: '明细', params: page.report ? ['DrillColumn', 'DrillRow'] : [] };
  const filters = [...page.list.filters, drill].flatMap(({ title, params: names }) =>
    names.flatMap((name) => params.all(name).map((value) => ({ name: title, value }))),
  );
  return { limit: page.export.limit, order: { view: params.one('SavedView'), filters } };
}

/**
 * Validates the parameters and the caller's permission immediately, and returns a function that writes the workbook.
 */
export function pageExport(
  asking: Asking,
  page: Page,
): (onProgress?: ExportOrder['onProgress']) => Promise<ReadStream> {
  const asked = pageQuery(asking, page, [BACKGROUND]);
  const { limit, order: terms } = exportTerms(asking, page);
  const context = page.report ? forReport(asking) : asking;
  return (onProgress) => {
    const order = { ...terms, onProgress };
    if (asked.kind === 'report') return exportReport(context, page, asked.query, limit, order);
    const lent = asked.kind === 'drill' ? drillColumns(page, asked.tally, asking) : undefined;
    return exportList(context, page, asked.query, limit, order, lent);
  };
}
