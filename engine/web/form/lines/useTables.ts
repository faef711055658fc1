import { map, mapValues, setWith, some, xor } from 'lodash-es';
import { useCallback, useMemo, useRef, useState } from 'react';
import type { Values } from '../../../schema/json.ts';
import { formatCellAddress, parseCellAddress } from '../../../schema/lines.ts';
import type { FieldMessage, FormView } from '../../../schema/view/views.ts';
import type { ErrorPlace } from '../useErrorFocus.ts';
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
  /** Whether any line has been added, typed into or removed. */
  isChanged: boolean;
  problems: Record<string, LineProblems | undefined>;
  /** Changes a table's lines. `change` is called at once with the latest ones, also after a slow look-up. */
  update: (name: string, change: (lines: Line[]) => Line[]) => void;
  /** Returns the tables for a call, and remembers their order, by which the reply will name the lines. */
  takeForCall: () => Values;
  /** The input or the cell that a problem's field names. */
  placeOf: (field: string) => ErrorPlace;
  /** The fields of the problems that an edit of these cells may have mended. */
  fieldsOf: (name: string, edit: LineEdit) => string[];
}

export function useTables(form: FormView, messages: FieldMessage[] | undefined): TablesState {
  const [initial] = useState(() => initialTables(form));
  const [tables, setTables] = useState(initial);
  const latest = useRef(tables);
  const [sentKeys, setSentKeys] = useState<Record<string, number[] | undefined>>({});
  const update = useCallback<TablesState['update']>((name, change) => {
    const table = latest.current[name] as Table;
    const lines = change(table.lines);
    if (lines === table.lines) return;
    latest.current = { ...latest.current, [name]: { ...table, lines } };
    setTables(latest.current);
  }, []);
  const placeOf = useCallback<TablesState['placeOf']>(
    (field) => {
      const cell = parseCellAddress(field);
      return cell
        ? { name: cell.table, key: sentKeys[cell.table]?.[cell.index], column: cell.column }
        : { name: field };
    },
    [sentKeys],
  );
  const problems = useMemo(() => {
    const found: TablesState['problems'] = {};
    for (const { field = '', Message } of messages ?? []) {
      const { name, key, column = WHOLE_LINE } = placeOf(field);
      if (key !== undefined) setWith(found, [name, key, column], Message, Object);
    }
    return found;
  }, [messages, placeOf]);
  return {
    tables,
    isChanged: some(tables, (table, name) => xor(filledLines(table), initial[name]?.lines).length > 0),
    problems,
    update,
    placeOf,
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
