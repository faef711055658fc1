import { map, sortBy, uniqBy } from 'lodash-es';
import { arrange } from '../arrangement.ts';
import { canSort } from '../link/list.ts';
import type { Translate } from '../messages.ts';
import type { Column } from '../model.ts';
import type { ColumnEdit } from './edits.ts';

/** One column of a page's column configuration, as the HTTP API gives it. */
export interface ColumnConfig {
  columnCode: string;
  columnName: string;
  isDisplay: boolean;
  displayOrder: number;
  sortable: boolean;
  /** Whether `sortable` can be turned on. */
  canSort: boolean;
}

type Change = Omit<ColumnEdit, 'divisionCode' | 'page'>;

export function configureColumns(columns: Column[], config: Change[]): Column[] {
  const changes = new Map(config.map((change) => [change.columnCode, change]));
  const changed = columns.map((column) => ({
    ...column,
    title: changes.get(column.name)?.columnName ?? column.title,
    sortable: (changes.get(column.name)?.sortable ?? column.sortable) && canSort(column.field),
  }));
  const chosen = config.flatMap(({ columnCode, isDisplay }) =>
    isDisplay === null ? [] : [[columnCode, isDisplay] as const],
  );
  return arrange(changed, {
    order: map(sortBy(config, 'displayOrder'), 'columnCode'),
    display: Object.fromEntries(chosen),
  });
}

export function toColumnConfig(columns: Column[], t: Translate): ColumnConfig[] {
  return columns.map(({ name, title, display = true, sortable = false, field }, index) => ({
    columnCode: name,
    columnName: t(title),
    isDisplay: display,
    displayOrder: index + 1,
    sortable,
    canSort: canSort(field),
  }));
}

/** The part of a submitted configuration that is stored: its order, and its differences from the inherited columns. */
export function diffColumnConfig(
  submitted: Partial<ColumnConfig>[],
  inherited: Column[],
  t: Translate,
): Change[] {
  const defaults = new Map(toColumnConfig(inherited, t).map((column) => [column.columnCode, column]));
  return uniqBy(sortBy(submitted, 'displayOrder'), 'columnCode').flatMap((column, index) => {
    const base = defaults.get(column.columnCode ?? '');
    if (!base) return [];
    const differing = <K extends keyof ColumnConfig>(key: K): ColumnConfig[K] | null =>
      column[key] === base[key] ? null : (column[key] ?? null);
    return {
      columnCode: base.columnCode,
      columnName: differing('columnName') || null,
      isDisplay: differing('isDisplay'),
      displayOrder: index + 1,
      sortable: differing('sortable'),
    };
  });
}
