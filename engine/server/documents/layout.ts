/** The layout that the screen and the Word file share. */
import { sum } from 'lodash-es';
import type { EntryView } from '../../schema/view/document-view.ts';
import { estimateTextWidth } from '../../schema/view/text-width.ts';

/** The 178 mm between the margins of an A4 sheet, in pixels. */
const TEXT_WIDTH = 673;

/** Puts two entries in each row. A wide one has a row to itself. */
export function pairEntries(entries: (EntryView & { wide?: boolean })[]): EntryView[][] {
  const rows: EntryView[][] = [];
  let open: EntryView[] | undefined;
  for (const { title, text, wide } of entries) {
    const row = open && !wide ? open : [];
    if (row.push({ title, text }) === 1) rows.push(row);
    open = wide || row.length === 2 ? undefined : row;
  }
  return rows;
}

/**
 * Each column's percentage of a table's width. If the texts do not all fit, the narrow columns keep their width and the
 * wide ones share the rest, so that a long remark wraps and a number does not.
 */
export function columnPercents(titles: string[], rows: string[][]): number[] {
  const needed = titles.map((title, index) =>
    rows.reduce(
      (widest, row) => Math.max(widest, estimateTextWidth(row[index] ?? '')),
      estimateTextWidth(title, { isBold: true }),
    ),
  );
  const ascending = needed.toSorted((a, b) => a - b);
  const shareFrom = (index: number): number =>
    (TEXT_WIDTH - sum(ascending.slice(0, index))) / (ascending.length - index);
  const firstWrapped = ascending.findIndex((width, index) => width > shareFrom(index));
  const widths = needed.map((width) => (firstWrapped < 0 ? width : Math.min(width, shareFrom(firstWrapped))));
  return widths.map((width) => (100 * width) / sum(widths));
}
