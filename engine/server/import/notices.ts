/** Notices about a file as a whole, so that no row is imported or skipped without the user being told. */
import { type Message, msg } from '../../schema/messages.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { ImportReply } from '../../schema/view/views.ts';
import type { Table } from './table.ts';
import { NOTES_SHEET } from './template.ts';
import { inEveryLanguage } from '../../schema/translations.ts';

const MAX_ROWS_LISTED = 10;

function hiddenRowsNotice({ rows, areSkipped }: Table['hidden']): Message {
  const values = {
    count: rows.length,
    rows: rows.slice(0, MAX_ROWS_LISTED).join(', ') + (rows.length > MAX_ROWS_LISTED ? ', …' : ''),
  };
  return areSkipped
    ? msg('有 {count} 行被隐藏或筛选掉了（第 {rows} 行），已略过', values)
    : msg('有 {count} 行被隐藏或筛选掉了（第 {rows} 行），也算在内', values);
}

export function buildNotices(
  { hidden, sheetName: sheet, continues, otherSheets: all }: Table,
  { t, catalog }: ViewContext,
): Pick<ImportReply, 'notices' | 'hiddenRows' | 'sheet' | 'otherSheets'> {
  const otherSheets = all.filter(({ name }) => !inEveryLanguage(catalog, NOTES_SHEET).includes(name));
  const notices = otherSheets.map(({ name, rows, hidden: isHidden }) =>
    isHidden
      ? msg('隐藏的工作表“{name}”上还有 {rows} 行，不在这次导入之内', { name, rows })
      : msg('工作表“{name}”上还有 {rows} 行，不在这次导入之内；需要时请选择它另行导入', { name, rows }),
  );
  if (continues !== undefined)
    notices.unshift(msg('工作表“{sheet}”没有表头，按“{name}”的表头读取', { sheet, name: continues }));
  if (hidden.rows.length > 0) notices.unshift(hiddenRowsNotice(hidden));
  return {
    ...(notices.length > 0 && { notices: notices.map((notice) => t(notice)) }),
    ...(hidden.rows.length > 0 && { hiddenRows: hidden.rows }),
    ...(otherSheets.length > 0 && { sheet, otherSheets }),
  };
}
