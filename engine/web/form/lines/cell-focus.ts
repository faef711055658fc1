/** Finds the cells of a table in the page, and moves the focus between them. */

export interface CellPosition {
  key?: number;
  column?: string;
}

export const FOCUSABLE = 'input:not([hidden]):not(:disabled), textarea:not(:disabled), button, .editable';

export function positionOf(target: EventTarget): CellPosition {
  const key = (target as Element).closest<HTMLElement>('[data-line]')?.dataset.line;
  const column = (target as Element).closest<HTMLElement>('[data-column]')?.dataset.column;
  return { key: key === undefined ? undefined : Number(key), column };
}

export function findLine(table: Element | null, key: number | undefined): Element | undefined {
  return table?.querySelector(`[data-line="${key}"]`) ?? undefined;
}

/** Focuses the cell or, if that cannot be edited, the line's first one that can. */
export function focusCell(table: Element | null, { key, column }: CellPosition): void {
  const line = findLine(table, key);
  const control =
    line?.querySelector(`[data-column="${column}"]`)?.querySelector<HTMLElement>(FOCUSABLE) ??
    line?.querySelector<HTMLElement>(FOCUSABLE);
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}
