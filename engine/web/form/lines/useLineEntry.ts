/** Adds lines by barcode gun and by pasting. Both wait for the server, so they take turns in one queue. */
import { find, findIndex, isEmpty, map, mapValues, omitBy, partition, uniqueId } from 'lodash-es';
import { useContext, useRef, useState } from 'react';
import { equalsIgnoringCase } from '../../../schema/letter-case.ts';
import { MAX_LINES } from '../../../schema/lines.ts';
import { withParams } from '../../../schema/url.ts';
import type { FormInputView, PastedLine, PasteReply, TableView } from '../../../schema/view/views.ts';
import { type Api, useApi } from '../../api.ts';
import { UploadsContext } from '../../inputs/FileInput.tsx';
import { t } from '../../language.ts';
import type { CellPosition } from './cell-focus.ts';
import {
  appendLines,
  blankLine,
  type CellChange,
  changeCells,
  filledLines,
  type Line,
  type LineEdit,
} from './lines.ts';
import { isLookedUp, readCodes } from './read-codes.ts';

/** Something that did not become a line. It stays on screen until it is closed. */
export interface Notice {
  id: string;
  text: string;
  retry?: () => void;
}

export interface LineEntry {
  scan: (code: string) => void;
  paste: (text: string, target: CellPosition) => void;
  /** How many scans and pastes are waiting for the server. */
  waiting: number;
  notices: Notice[];
  dismiss: (notice: Notice) => void;
}

interface Options {
  view: TableView;
  update: (change: (lines: Line[]) => Line[]) => void;
  /** Called with each line that has been added or filled, and its columns. */
  onEntered: (entered: LineEdit[]) => void;
}

type Cells = Record<string, CellChange>;

const tableIsFull = (): string => t('最多 {limit} 行', { limit: MAX_LINES });

async function readPastedCells(api: Api, { inputs }: TableView, lines: PastedLine[]): Promise<Cells[]> {
  const readers = new Map<string, (text: string) => CellChange>();
  for (const input of inputs.filter(isLookedUp)) {
    const texts = map(lines, 'values').flatMap((values) => values[input.name] ?? []);
    readers.set(input.name, await readCodes(api, input, texts.map(String)));
  }
  return lines.map(({ values, problems }) =>
    mapValues(values, (value, name): CellChange => {
      const [read, problem] = [readers.get(name), problems[name]];
      if (!read || value === null) return { value, problem };
      return problem ? { value: undefined, problem } : read(String(value));
    }),
  );
}

/** In a new line, an empty cell leaves the default. */
function newLine(view: TableView, cells: Cells): Line {
  return changeCells(view, blankLine(view), omitBy(cells, { value: null }));
}

export function useLineEntry({ view, update, onEntered }: Options): LineEntry {
  const api = useApi();
  const countPending = useContext(UploadsContext);
  const [waiting, setWaiting] = useState(0);
  const [notices, setNotices] = useState<Notice[]>([]);
  const queue = useRef(Promise.resolve());
  const scanned = useRef<string[]>([]);
  const notify = (text: string, retry?: () => void): void =>
    setNotices((earlier) => [...earlier, { id: uniqueId(), text, retry }]);

  /** The form cannot be sent while a job waits. */
  function enqueue(job: () => Promise<void>): void {
    const count = (change: number): void => {
      setWaiting((now) => now + change);
      countPending((now) => now + change);
    };
    count(1);
    queue.current = queue.current.then(job).finally(() => count(-1));
  }

  function addScanned(column: string, code: string, cell: CellChange): void {
    if (cell.problem) return notify(cell.problem);
    update((lines) => {
      const repeated = findIndex(
        lines,
        ({ values, isBlank }) => !isBlank && equalsIgnoringCase(values[column], cell.value),
      );
      if (repeated >= 0 || filledLines({ lines }).length >= MAX_LINES) {
        const reason = repeated < 0 ? tableIsFull() : t('已在第 {number} 行', { number: repeated + 1 });
        notify(t('{title}：{message}', { title: code, message: reason }));
        return lines;
      }
      const line = newLine(view, { [column]: cell });
      onEntered([{ key: line.key, columns: [] }]);
      return appendLines(lines, [line]);
    });
  }

  /** The codes that were scanned during one look-up share the next. */
  async function lookUpScanned(): Promise<void> {
    const codes = scanned.current.splice(0);
    const input = find(view.inputs, { name: view.scan }) as FormInputView;
    try {
      const read = await readCodes(api, input, codes);
      for (const code of codes) addScanned(input.name, code, read(code));
    } catch (error) {
      const message = (error as Error).message;
      notify(t('{title}：{message}', { title: codes.join(', '), message }), () => codes.forEach(scan));
    }
  }

  function scan(code: string): void {
    scanned.current.push(code);
    enqueue(lookUpScanned);
  }

  /** As in a spreadsheet, the rows overwrite the lines from `start` on. Those past the last line become new ones. */
  function applyPasted(lines: Line[], start: number, rows: { number: number; cells: Cells }[]): Line[] {
    const [over, past] = partition(rows, ({ number }) => start + number <= lines.length);
    const result = [...lines];
    for (const { number, cells } of over) {
      const line = result[start + number - 1] as Line;
      result[start + number - 1] = line.isBlank
        ? { ...newLine(view, cells), key: line.key }
        : changeCells(view, line, cells);
    }
    const added = past.map(({ cells }) => newLine(view, cells));
    const refusal = view.canAdd
      ? filledLines({ lines: result }).length + added.length > MAX_LINES && tableIsFull()
      : added[0] && t('这里不能添加行');
    if (refusal) {
      notify(t('没有粘贴：{reason}', { reason: refusal }));
      return lines;
    }
    const columns = Object.keys(rows[0]?.cells ?? {});
    const entered = [...over.map(({ number }) => result[start + number - 1] as Line), ...added];
    onEntered(entered.map(({ key }) => ({ key, columns })));
    return appendLines(result, added);
  }

  async function readPasted(text: string, target: CellPosition): Promise<void> {
    try {
      const url = withParams(view.pasteUrl, { Column: target.column });
      const {
        hasHeader,
        lines: pasted,
        ignored,
      } = await api.call<PasteReply>(url, { method: 'POST', data: { text } });
      const cells = await readPastedCells(api, view, pasted);
      const rows = pasted
        .map(({ number }, index) => ({ number, cells: cells[index] ?? {} }))
        .filter((row) => !isEmpty(row.cells));
      update((lines) => {
        const start = hasHeader ? -1 : findIndex(lines, { key: target.key });
        return applyPasted(lines, start < 0 ? lines.length : start, rows);
      });
      if (ignored.length > 0) notify(t('没有读取这些列：{names}', { names: ignored.join(', ') }));
    } catch (error) {
      notify(t('没有粘贴：{reason}', { reason: (error as Error).message }), () => paste(text, target));
    }
  }

  function paste(text: string, target: CellPosition): void {
    enqueue(() => readPasted(text, target));
  }

  const dismiss = (notice: Notice): void =>
    setNotices((earlier) => earlier.filter((each) => each !== notice));
  return { scan, paste, waiting, notices, dismiss };
}
