/** The lines of a form's tables while they are being edited. */
import { dropRightWhile, isEqual, keyBy, mapValues, omit, pickBy, uniqueId } from 'lodash-es';
import type { Json, Values } from '../../../schema/json.ts';
import type { CurrentChoices, FormView, TableView } from '../../../schema/view/views.ts';
import { clearStaleValues } from '../form-inputs.ts';
import type { ErrorPlace } from '../useErrorFocus.ts';

export interface Line {
  /** Identifies the line on screen, since a new one has no id. */
  key: number;
  /** The cells, and the id of a stored line. */
  values: Values;
  current: CurrentChoices;
  locked: string[];
  mustStay: boolean;
  /** A line that was added and not yet typed into. It is not sent. */
  isBlank: boolean;
  /** What could not be read in each pasted cell. The form cannot be sent until those are corrected. */
  unread: Record<string, string>;
}

export interface Table {
  view: TableView;
  lines: Line[];
}

export type Tables = Record<string, Table>;

/** The cells of one line that the user has changed. */
export interface LineEdit {
  key: number;
  columns: string[];
}

export interface CellChange {
  value: Json | undefined;
  label?: string;
  /** Why the value could not be read. */
  problem?: string;
}

export function initialTables({ tables, values }: FormView): Tables {
  return mapValues(keyBy(tables, 'name'), (view) => ({
    view,
    lines: view.lines.map((line, index) => ({
      ...blankLine(view),
      ...line,
      isBlank: false,
      values: (values[view.name] as Values[])[index] ?? {},
    })),
  }));
}

export function blankLine({ blank, inputs }: TableView): Line {
  const current = mapValues(keyBy(inputs, 'name'), 'current');
  return {
    key: Number(uniqueId()),
    values: blank,
    current,
    locked: [],
    mustStay: false,
    isBlank: true,
    unread: {},
  };
}

/** Cells that depend on a changed one are cleared, unless they are among the changes. */
export function changeCells({ inputs }: TableView, line: Line, changes: Record<string, CellChange>): Line {
  const names = Object.keys(changes).filter((name) => !line.locked.includes(name));
  const applied = pickBy(changes, (_, name) => names.includes(name));
  const given = mapValues(applied, ({ value }) => value ?? undefined);
  const changed = names.filter((name) => !isEqual(given[name], line.values[name]));
  const labels = mapValues(applied, ({ value, label }) =>
    label ? { value: String(value), label } : undefined,
  );
  return {
    ...line,
    values: { ...clearStaleValues(inputs, { ...line.values, ...given }, changed), ...given },
    current: { ...line.current, ...labels },
    isBlank: false,
    unread: { ...omit(line.unread, names), ...(pickBy(mapValues(applied, 'problem')) as Line['unread']) },
  };
}

export function filledLines({ lines }: Pick<Table, 'lines'>): Line[] {
  return lines.filter(({ isBlank }) => !isBlank);
}

export function unreadCells(tables: Tables): ErrorPlace[] {
  return Object.entries(tables).flatMap(([name, { lines }]) =>
    lines.flatMap(({ key, unread }) => Object.keys(unread).map((column) => ({ name, key, column }))),
  );
}

/** Appends lines in the place of those blank ones that end the table. */
export function appendLines(lines: Line[], added: Line[]): Line[] {
  return added.length > 0 ? [...dropRightWhile(lines, 'isBlank'), ...added] : lines;
}

/** An empty cell is sent as null: left out, it would take its default or keep its old value. */
function lineToCall({ inputs }: TableView, { values, locked }: Line): Values {
  const cells = inputs
    .filter(({ name }) => !locked.includes(name))
    .map(({ name }) => [name, values[name] ?? null] as const);
  return { id: values.id, ...Object.fromEntries(cells) };
}

/** The tables as a call sends them. One that is locked is left out, and so stays as it is. */
export function toCall(tables: Tables): Values {
  return mapValues(
    pickBy(tables, ({ view }) => !view.disabled),
    (table) => filledLines(table).map((line) => lineToCall(table.view, line)) as Json,
  );
}
