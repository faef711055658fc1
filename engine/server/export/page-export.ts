import type { ReadStream } from 'node:fs';
import type { Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { BACKGROUND, DRILL_PARAMS, EXPORT } from '../../schema/protocol.ts';
import { drillColumns } from '../../schema/view/report-view.ts';
import { assertGranted, type ParamsContext } from '../request-context.ts';
import { loggedValue } from '../query/personal-search.ts';
import { pageQuery } from '../report/page-query.ts';
import { forReport } from '../runtime.ts';
import { RequestError } from '../errors.ts';
import { exportList, type ExportOptions, exportReport } from './export-list.ts';

/** Throws if the caller may not export this page. Otherwise returns the row limit and the options. */
export function authorizeExport(
  context: ParamsContext,
  page: Page,
): { limit: number; options: ExportOptions } {
  const { params } = context;
  if (!page.export) throw new RequestError('forbidden', msg('此页面不能导出'));
  assertGranted(context, page, EXPORT);
  const drill = { title: '明细', params: page.report ? DRILL_PARAMS : [], field: {} };
  const filters = [...page.list.filters, drill].flatMap(({ title, params: names, field }) =>
    names.flatMap((name) =>
      params.all(name).map((value) => ({ name: title, value: loggedValue(value, field) })),
    ),
  );
  return { limit: page.export.limit, options: { view: params.one('SavedView'), filters } };
}

/**
 * Validates the parameters and the caller's permission immediately, and returns a function that writes the workbook.
 */
export function prepareExport(
  context: ParamsContext,
  page: Page,
): (onProgress?: ExportOptions['onProgress']) => Promise<ReadStream> {
  const requested = pageQuery(context, page, [BACKGROUND]);
  const { limit, options } = authorizeExport(context, page);
  const readContext = page.report ? forReport(context) : context;
  return (onProgress) => {
    if (requested.kind === 'report')
      return exportReport(readContext, page, requested.query, limit, { ...options, onProgress });
    const columns = requested.kind === 'drill' ? drillColumns(page, requested.tally, context) : undefined;
    return exportList(readContext, page, requested.query, limit, { ...options, onProgress }, columns);
  };
}
