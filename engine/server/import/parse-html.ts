/** The HTML tables that web systems save under the name .xls. As in a spreadsheet program, they make one sheet. */
import { defaultTreeAdapter, type DefaultTreeAdapterTypes as Tree, parse } from 'parse5';
import {
  addLine,
  cleanText,
  MAX_COLUMNS,
  notASpreadsheet,
  savedAsWebPage,
  type Sheet,
  type SheetLine,
} from './sheet.ts';

/** Parsing time grows with the square of the nesting depth, and no real table is nested this deeply. */
const MAX_DEPTH = 256;

/** A table inside a cell gives rows of its own. */
const NOT_CELL_TEXT = ['script', 'style', 'rt', 'table', 'select'];
const BLOCKS = ['br', 'p', 'div', 'li'];

function parseDocument(html: string): Tree.Document {
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(): void {
      if (++depth > MAX_DEPTH) throw notASpreadsheet();
    },
    onItemPop: (): void => void depth--,
  };
  return parse(html, { treeAdapter });
}

function childrenOf({ childNodes }: Tree.ParentNode): Tree.Element[] {
  return childNodes.filter((node) => 'tagName' in node);
}

function descendants(parent: Tree.ParentNode, tagName: string, found: Tree.Element[] = []): Tree.Element[] {
  for (const child of childrenOf(parent)) {
    if (child.tagName === tagName) found.push(child);
    descendants(child, tagName, found);
  }
  return found;
}

function attribute({ attrs }: Tree.Element, name: string): string | undefined {
  return attrs.find((each) => each.name === name)?.value;
}

function textOf(node: Tree.ChildNode): string {
  if ('value' in node) return node.value.replace(/[ \t\r\n]+/g, ' ');
  if (!('tagName' in node) || NOT_CELL_TEXT.includes(node.tagName)) return '';
  return node.childNodes.map(textOf).join('') + (BLOCKS.includes(node.tagName) ? '\n' : '');
}

function isHidden(row: Tree.Element): boolean {
  return attribute(row, 'hidden') !== undefined || /display: *none/i.test(attribute(row, 'style') ?? '');
}

function spanOf(cell: Tree.Element, name: 'colspan' | 'rowspan'): number {
  return Math.max(1, parseInt(attribute(cell, name) ?? '') || 1);
}

/** For each column, the cell of an earlier row that spans down to `lastRow`. */
type RowSpans = ({ text: string; lastRow: number } | undefined)[];

function lineOf(row: Tree.Element, number: number, rowSpans: RowSpans): SheetLine {
  const line: SheetLine = { number, cells: [], ...(isHidden(row) && { isHidden: true }) };
  const { cells } = line;
  const isCovered = (column: number): boolean => (rowSpans[column]?.lastRow ?? 0) >= number;
  let hasText = false;
  for (const cell of childrenOf(row).filter(({ tagName }) => tagName === 'td' || tagName === 'th')) {
    while (isCovered(cells.length)) cells.push(rowSpans[cells.length]?.text ?? '');
    const first = cells.length;
    const last = Math.min(first + spanOf(cell, 'colspan'), MAX_COLUMNS) - 1;
    const lastRow = number + spanOf(cell, 'rowspan') - 1;
    for (let column = first; column <= last; column++) {
      const text = column === first ? cleanText(textOf(cell)) : '';
      cells.push(text);
      rowSpans[column] = { text, lastRow };
      hasText ||= text !== '';
    }
    if (last > first) (line.spans ??= []).push([first, last]);
  }
  while (cells.length < rowSpans.length)
    cells.push(isCovered(cells.length) ? (rowSpans[cells.length]?.text ?? '') : '');
  return hasText ? line : { number, cells: [] };
}

export function parseHtml(html: string): Sheet {
  const document = parseDocument(html);
  // A workbook that is saved as a web page keeps its sheets in other files.
  if (descendants(document, 'frameset').length > 0) throw savedAsWebPage();
  const lines: SheetLine[] = [];
  const rowSpans = new Map<unknown, RowSpans>();
  descendants(document, 'tr').forEach((row, index) => {
    const ofSection = rowSpans.get(row.parentNode) ?? [];
    rowSpans.set(row.parentNode, ofSection);
    addLine(lines, lineOf(row, index + 1, ofSection));
  });
  if (lines.length === 0) throw notASpreadsheet();
  return { name: '', lines, isText: false };
}
