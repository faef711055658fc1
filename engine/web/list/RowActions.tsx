import { compact, find, map, mapValues, uniq } from 'lodash-es';
import { memo, type ReactNode } from 'react';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import { fillPlaceholders } from '../../schema/protocol.ts';
import type { ActionView, ColumnView, PageView } from '../../schema/view/views.ts';
import type { StartedAction } from '../started-action.ts';
import { MoreActions } from './MoreActions.tsx';

/** With more actions than this, all but the first three go into a menu. */
const MAX_INLINE_ACTIONS = 4;

export function isActionAvailable({ name, conditional }: ActionView, row: Row): boolean {
  return !conditional || (Array.isArray(row.rowActions) && row.rowActions.includes(name));
}

function findColumns({ columns }: PageView, names: string[] = []): ColumnView[] {
  return compact(names.map((name) => find(columns, { name })));
}

/** The label that dialogs show for a row: its `rowLabel` columns, or else its first visible text. */
export function formatRowLabel(page: PageView, row: Row): string {
  const textsOf = (columns: ColumnView[]): string[] =>
    compact(columns.map((column) => String(displayValue(row[column.name], column))));
  const texts = page.columns.filter(({ type, display }) => display && (type === 'text' || type === 'code'));
  return textsOf(findColumns(page, page.rowLabel)).join(' ') || (textsOf(texts)[0] ?? '');
}

/** Splits the actions into links and a menu. An action that a column's switch runs is left out. */
export function splitActions({ rowActions, columns }: PageView): {
  inLine: ActionView[];
  inMenu: ActionView[];
} {
  const linked = rowActions.filter(
    ({ name }) => !columns.some(({ toggle, display }) => display && toggle === name),
  );
  const count = linked.length > MAX_INLINE_ACTIONS ? MAX_INLINE_ACTIONS - 1 : MAX_INLINE_ACTIONS;
  return { inLine: linked.slice(0, count), inMenu: linked.slice(count) };
}

/** With several rows, each placeholder gets their values joined by commas. */
function buildHref(address: string, rows: Row[]): string {
  return fillPlaceholders(address, (name) =>
    rows.map((row) => encodeURIComponent(String(row[name] ?? ''))).join(','),
  );
}

/** An API URL is a download that needs the token, so it cannot be a plain link. */
const isPlainLink = (address: string): boolean => !address.startsWith('/api/');

function openLink(href: string): void {
  if (isPlainLink(href)) window.open(href, '_blank', 'noreferrer');
  else void import('../jobs/download.ts').then(({ download }) => download(href));
}

/** Opens a link or an action's dialog. A create action copies values from the rows and does not change them. */
export function startAction(
  action: ActionView,
  rows: Row[],
  start: (started: StartedAction) => void,
  details: Partial<StartedAction>,
): void {
  if (action.kind === 'link') return openLink(buildHref(action.address, rows));
  if (action.kind !== 'create') return start({ ...details, action, ids: map(rows, 'id') });
  const preset = mapValues(action.carry, (column) => uniq(map(rows, column)).join('\n'));
  start({ ...details, action, ids: [], isBulk: false, preset });
}

/** A long page has thousands of these buttons, so they are plain elements. */
export const RowActions = memo(function RowActions({
  page,
  row,
  start,
}: {
  page: PageView;
  row: Row;
  start: (started: StartedAction) => void;
}): ReactNode {
  const { inLine, inMenu } = mapValues(splitActions(page), (actions) =>
    actions.filter((action) => isActionAvailable(action, row)),
  );
  const run = (action: ActionView): void =>
    startAction(action, [row], start, {
      label: formatRowLabel(page, row),
      facts: { row, columns: findColumns(page, action.shows) },
    });
  const items = inMenu.map((action) => ({
    key: action.name,
    label: action.title,
    danger: action.danger,
    onClick: () => run(action),
  }));
  return (
    <>
      {inLine.map((action) => {
        const className = action.danger ? 'row-link danger' : 'row-link';
        return action.kind === 'link' && isPlainLink(action.address) ? (
          <a
            key={action.name}
            className={className}
            href={buildHref(action.address, [row])}
            target="_blank"
            rel="noreferrer"
          >
            {action.title}
          </a>
        ) : (
          <button key={action.name} type="button" className={className} onClick={() => run(action)}>
            {action.title}
          </button>
        );
      })}
      {items.length > 0 && <MoreActions items={items} />}
    </>
  );
});
