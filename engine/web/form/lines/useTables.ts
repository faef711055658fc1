import { map, mapValues, setWith } from 'lodash-es';
import { useCallback, useMemo, useRef, useState } from 'react';
import type { Values } from '../../../schema/json.ts';
import { formatCellAddress, parseCellAddress } from '../../../schema/lines.ts';
import type { FieldMessage, FormView } from '../../../schema/view/views.ts';
import {
  filledLines,
  initialTables,
  type Line,
  type LineEdit,
  type Table,
  type Tables,
  toCall,
} from './lines.ts';

/** The key under which a line's problem stands if it is about no one cell. */
const WHOLE_LINE = '';

/** What the server found wrong in a table, by the line's key and then by column. */
export type LineProblems = Record<number, Record<string, string> | undefined>;

export interface TablesState {
  tables: Tables;
  problems: Record<string, LineProblems | undefined>;
  /** Changes a table's lines. `change` is called at once with the latest ones, also after a slow look-up. */
  update: (name: string, change: (lines: Line[]) => Line[]) => void;
  /** Returns the tables for a call, and remembers their order, by which the reply will name the lines. */
  takeForCall: () => Values;
  /** The line that a problem's field names. */
  lineAt: (field: string | undefined) => number | undefined;
  /** The fields of the problems that an edit of these cells may have mended. */
  fieldsOf: (name: string, edit: LineEdit) => string[];
}

export function useTables(form: FormView, messages: FieldMessage[] | undefined): TablesState {
  const [tables, setTables] = useState(() => initialTables(form));
  const latest = useRef(tables);
  const [sentKeys, setSentKeys] = useState<Record<string, number[] | undefined>>({});
  const update = useCallback<TablesState['update']>((name, change) => {
    const table = latest.current[name] as Table;
    const lines = change(table.lines);
    if (lines === table.lines) return;
    latest.current = { ...latest.current, [name]: { ...table, lines } };
    setTables(latest.current);
  }, []);
  const lineAt = useCallback<TablesState['lineAt']>(
    (field) => {
      const cell = parseCellAddress(field);
      return cell && sentKeys[cell.table]?.[cell.index];
    },
    [sentKeys],
  );
  const problems = useMemo(() => {
    const found: TablesState['problems'] = {};
    for (const { field, Message } of messages ?? []) {
      const [cell, key] = [parseCellAddress(field), lineAt(field)];
      if (cell && key !== undefined)
        setWith(found, [cell.table, key, cell.column ?? WHOLE_LINE], Message, Object);
    }
    return found;
  }, [messages, lineAt]);
  return {
    tables,
    problems,
    update,
    lineAt,
    takeForCall() {
      setSentKeys(mapValues(latest.current, (table) => map(filledLines(table), 'key')));
      return toCall(latest.current);
    },
    fieldsOf(table, { key, columns }) {
      const index = sentKeys[table]?.indexOf(key) ?? -1;
      return index < 0
        ? []
        : [undefined, ...columns].map((column) => formatCellAddress({ table, index, column }));
    },
  };
}
