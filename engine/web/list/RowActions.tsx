import { compact, find, map, mapValues, uniq } from 'lodash-es';
import { memo, type ReactNode } from 'react';
import { showValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import { fillPlaceholders } from '../../schema/protocol.ts';
import type { ActionView, ColumnView, PageView } from '../../schema/view/views.ts';
import type { Started } from './ActionDialog.tsx';
import { MoreActions } from './MoreActions.tsx';

/** With more actions than this, all but the first three go into a menu. */
const MOST_IN_LINE = 4;

export function isOffered({ name, conditional }: ActionView, row: Row): boolean {
  return !conditional || (Array.isArray(row.rowActions) && row.rowActions.includes(name));
}

function columnsNamed({ columns }: PageView, names: string[] = []): ColumnView[] {
  return compact(names.map((name) => find(columns, { name })));
}

/** The label that dialogs show for a row: its `rowLabel` columns, or else its first visible text. */
export function labelOf(page: PageView, row: Row): string {
  const textsOf = (columns: ColumnView[]): string[] =>
    compact(columns.map((column) => String(showValue(row[column.name], column))));
  const texts = page.columns.filter(({ type, display }) => display && (type === 'text' || type === 'code'));
  return textsOf(columnsNamed(page, page.rowLabel)).join(' ') || (textsOf(texts)[0] ?? '');
}

/** Splits the actions into links and a menu. An action that a column's switch runs is left out. */
export function placeActions({ rowActions, columns }: PageView): {
  inLine: ActionView[];
  inMenu: ActionView[];
} {
  const linked = rowActions.filter(
    ({ name }) => !columns.some(({ toggle, display }) => display && toggle === name),
  );
  const count = linked.length > MOST_IN_LINE ? MOST_IN_LINE - 1 : MOST_IN_LINE;
  return { inLine: linked.slice(0, count), inMenu: linked.slice(count) };
}

/** With several rows, each placeholder gets their values joined by commas. */
function hrefOf(address: string, rows: Row[]): string {
  return fillPlaceholders(address, (name) =>
    rows.map((row) => encodeURIComponent(String(row[name] ?? ''))).join(','),
  );
}

/** An API URL is a download that needs the token, so it cannot be a plain link. */
const isPlainLink = (address: string): boolean => !address.startsWith('/api/');

function follow(href: string): void {
  if (isPlainLink(href)) window.open(href, '_blank', 'noreferrer');
  else void import('../jobs/download.ts').then(({ download }) => download(href));
}

/** Opens a link or an action's dialog. A create action copies values from the rows and does not change them. */
export function begin(
  action: ActionView,
  rows: Row[],
  start: (started: Started) => void,
  about: Partial<Started>,
): void {
  if (action.kind === 'link') return follow(hrefOf(action.address, rows));
  if (action.kind !== 'create') return start({ ...about, action, ids: map(rows, 'id') });
  const preset = mapValues(action.carry, (column) => uniq(map(rows, column)).join('\n'));
  start({ ...about, action, ids: [], isBulk: false, preset });
}

/** A long page has thousands of these buttons, so they are plain elements. */
export const RowActions = memo(function RowActions({
  page,
  row,
  start,
}: {
  page: PageView;
  row: Row;
  start: (started: Started) => void;
}): ReactNode {
  const { inLine, inMenu } = mapValues(placeActions(page), (actions) =>
    actions.filter((action) => isOffered(action, row)),
  );
  const run = (action: ActionView): void =>
    begin(action, [row], start, {
      label: labelOf(page, row),
      facts: { row, columns: columnsNamed(page, action.shows) },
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
            href={hrefOf(action.address, [row])}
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
