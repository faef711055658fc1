import { find, findIndex, isEmpty, sum } from 'lodash-es';
import {
  type ClipboardEvent,
  type FocusEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { MAX_LINES } from '../../../schema/lines.ts';
import type { FormItemView, TableView } from '../../../schema/view/views.ts';
import { t } from '../../language.ts';
import { useStableCallback } from '../../useStableCallback.ts';
import type { LineResults } from '../useFormulaResults.ts';
import { type CellPosition, findLine, focusCell, positionOf } from './cell-focus.ts';
import { EntryBar, EntryNotices } from './EntryBar.tsx';
import { isNumeric, LineRow } from './LineRow.tsx';
import {
  blankLine,
  type CellChange,
  changeCells,
  filledLines,
  type Line,
  type LineEdit,
  type Table,
} from './lines.ts';
import { useLineEntry } from './useLineEntry.ts';
import type { LineProblems } from './useTables.ts';
import './lines.css';

interface Props extends Table {
  id: string;
  title: string;
  results?: LineResults;
  problems?: LineProblems;
  /** What the server found wrong with the table as a whole. */
  problem?: string;
  update: (change: (lines: Line[]) => Line[]) => void;
  /** Called with the cells that the user has changed. */
  onEdit: (edits: LineEdit[]) => void;
}

/** In a longer table, only the line with the focus has inputs. */
const MAX_LINES_WITH_INPUTS = 20;

const STEP_BY_KEY: Record<string, number | undefined> = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

function columnWidth(view: TableView, column: FormItemView): number {
  if (isNumeric(view, column)) return 104;
  const { type } = column.result ?? find(view.inputs, { name: column.name }) ?? {};
  return type === 'ref' || type === 'text' || type === 'instant' ? 190 : 140;
}

export default function LinesTable(props: Props): ReactNode {
  const { id, title, view, lines, results, problems, problem, update, onEdit } = props;
  const root = useRef<HTMLDivElement>(null);
  const [activeKey, setActiveKey] = useState<number>();
  const [enteredKey, setEnteredKey] = useState<number>();
  const onEntered = useStableCallback((entered: LineEdit[]) => {
    onEdit(entered);
    setEnteredKey(entered.at(-1)?.key);
  });
  const entry = useLineEntry({ view, update, onEntered });
  useEffect(() => {
    // Only the table scrolls, so that the box for the next scan stays in sight.
    const line = findLine(root.current, enteredKey) as HTMLElement | undefined;
    line?.closest('.lines-scroller')?.scrollTo({ top: line.offsetTop - 80 });
  }, [enteredKey]);
  const canAdd = view.canAdd && !view.disabled;

  const change = useStableCallback((key: number, column: string, cell: CellChange) => {
    update((all) =>
      all.map((line) => (line.key === key ? changeCells(view, line, { [column]: cell }) : line)),
    );
    onEdit([{ key, columns: [column] }]);
  });
  const remove = useStableCallback((key: number) => {
    const index = findIndex(lines, { key });
    const neighbour = lines[index + 1] ?? lines[index - 1];
    // The focus would otherwise be lost with the button.
    const next = findLine(root.current, neighbour?.key)?.querySelector<HTMLElement>('.line-actions button');
    (next ?? document.getElementById(id))?.focus();
    update((all) => all.filter((line) => line.key !== key));
    onEdit([{ key, columns: view.columns.map(({ name }) => name) }]);
  });
  const add = (): void => {
    if (lines.length >= MAX_LINES) return;
    const line = blankLine(view);
    flushSync(() => update((all) => [...all, line]));
    focusCell(root.current, { key: line.key });
  };

  // A text cell that gets the focus is replaced by an input, which then takes the focus over.
  const [handOver, setHandOver] = useState<CellPosition>();
  useLayoutEffect(() => handOver && focusCell(root.current, handOver), [handOver]);
  const activate = ({ target }: FocusEvent): void => {
    const position = positionOf(target);
    if (position.key !== undefined) setActiveKey(position.key);
    if (target.classList.contains('editable')) setHandOver(position);
  };
  const moveFocus = (event: KeyboardEvent): void => {
    const target = event.target as HTMLElement;
    const step = event.key === 'Enter' && event.shiftKey ? -1 : STEP_BY_KEY[event.key];
    // An open list uses these keys itself, and the arrows open a closed one.
    const isForList =
      target.getAttribute('aria-expanded') === 'true' ||
      (target.getAttribute('role') === 'combobox' && event.key !== 'Enter');
    if (!step || target.tagName !== 'INPUT' || isForList || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    const { key, column } = positionOf(target);
    const index = findIndex(lines, { key });
    const next = lines[index + step];
    if (next) focusCell(root.current, { key: next.key, column });
    else if (event.key === 'Enter' && step > 0 && canAdd && !lines[index]?.isBlank) add();
  };
  const paste = (event: ClipboardEvent): void => {
    const text = event.clipboardData.getData('text/plain');
    const isTable =
      text.includes('\t') ||
      ((event.target as Element).tagName !== 'TEXTAREA' && /[\r\n]./.test(text.trim()));
    if (!isTable || view.disabled) return;
    event.preventDefault();
    const position = positionOf(event.target);
    // A single column in the scanning box is a list of codes.
    entry.paste(text, position.key === undefined && !text.includes('\t') ? { column: view.scan } : position);
  };

  const unreadCount = lines.filter(({ unread }) => !isEmpty(unread)).length;
  const message =
    unreadCount > 0 ? t('有 {count} 行没能读取，请改正或删除', { count: unreadCount }) : problem;
  const widths = view.columns.map((column) => columnWidth(view, column));
  return (
    <div
      ref={root}
      className="lines"
      role="group"
      aria-labelledby={`${id}_title`}
      data-table={view.name}
      onPaste={paste}
    >
      <div className="lines-heading">
        <span id={`${id}_title`} className={view.required ? 'required' : undefined}>
          {title}
        </span>
        <span className="muted" role="status">
          {t('{count} 行', { count: filledLines({ lines }).length })}
        </span>
      </div>
      {canAdd && <EntryBar id={id} view={view} entry={entry} onAdd={add} />}
      <EntryNotices entry={entry} />
      {message && (
        <div className="problem" role="alert">
          {message}
        </div>
      )}
      <div className="lines-scroller">
        <table style={{ minWidth: sum(widths) + 80 }}>
          <thead>
            <tr>
              <th className="line-number" aria-label={t('序号')} />
              {view.columns.map((column, index) => (
                <th
                  key={column.name}
                  className={isNumeric(view, column) ? 'number' : undefined}
                  style={{ width: widths[index] }}
                >
                  <span
                    className={find(view.inputs, { name: column.name })?.required ? 'required' : undefined}
                  >
                    {column.title}
                  </span>
                </th>
              ))}
              <th className="line-actions" aria-label={t('操作')} />
            </tr>
          </thead>
          <tbody onFocus={activate} onKeyDownCapture={moveFocus}>
            {lines.map((line) => (
              <LineRow
                key={line.key}
                view={view}
                tableId={id}
                line={line}
                isEditing={lines.length <= MAX_LINES_WITH_INPUTS || line.key === activeKey}
                results={results?.[line.key]}
                problems={problems?.[line.key]}
                onChange={change}
                onRemove={remove}
              />
            ))}
          </tbody>
        </table>
        {lines.length === 0 && <div className="no-lines muted">{t('还没有行')}</div>}
      </div>
      {view.help && <div className="muted">{view.help}</div>}
    </div>
  );
}
