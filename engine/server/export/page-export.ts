import type { ReadStream } from 'node:fs';
import type { Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { BACKGROUND, EXPORT } from '../../schema/protocol.ts';
import { drillColumns } from '../../schema/view/report-view.ts';
import { assertGranted, type ParamsContext } from '../request-context.ts';
import { pageQuery } from '../report/page-query.ts';
import { forReport } from '../runtime.ts';
import { RequestError } from '../errors.ts';
import { exportList, type ExportOptions, exportReport } from './export-list.ts';

/** Throws if the caller may not export this page. Otherwise returns the row limit and the options. */
export function authorizeExport(asking: ParamsContext, page: Page): { limit: number; order: ExportOptions } {
  const { params } = asking;
  if (!page.export) throw new RequestError('forbidden', msg('此页面不能导出'));
  assertGranted(asking, page, EXPORT);
  const drill = { title: '明细', params: page.report ? ['DrillColumn', 'DrillRow'] : [] };
  const filters = [...page.list.filters, drill].flatMap(({ title, params: names }) =>
    names.flatMap((name) => params.all(name).map((value) => ({ name: title, value }))),
  );
  return { limit: page.export.limit, order: { view: params.one('SavedView'), filters } };
}

/**
 * Validates the parameters and the caller's permission immediately, and returns a function that writes the workbook.
 */
export function prepareExport(
  asking: ParamsContext,
  page: Page,
): (onProgress?: ExportOptions['onProgress']) => Promise<ReadStream> {
  const requested = pageQuery(asking, page, [BACKGROUND]);
  const { limit, order: terms } = authorizeExport(asking, page);
  const context = page.report ? forReport(asking) : asking;
  return (onProgress) => {
    const order = { ...terms, onProgress };
    if (requested.kind === 'report') return exportReport(context, page, requested.query, limit, order);
    const columns = requested.kind === 'drill' ? drillColumns(page, requested.tally, asking) : undefined;
    return exportList(context, page, requested.query, limit, order, columns);
  };
}
