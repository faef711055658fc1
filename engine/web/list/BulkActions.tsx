import { App, Button, Dropdown } from 'antd';
import type { ReactNode } from 'react';
import { BULK_LIMITS } from '../../schema/protocol.ts';
import { useApi } from '../api.ts';
import { t } from '../language.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import { fetchAllRows } from './fetch-all-rows.ts';
import { startAction, isActionAvailable, formatRowLabel } from './RowActions.tsx';
import type { ListProps } from './Toolbar.tsx';

/** More bulk actions than this go into a menu. */
const MAX_INLINE_ACTIONS = 3;

/** Selects every row that matches the query, on all pages. */
function SelectAll({ list: { url, rows, selectedRows, selectRows } }: Pick<ListProps, 'list'>): ReactNode {
  const api = useApi();
  const { message } = App.useApp();
  const count = rows.data?.totalCount ?? 0;
  const [select, isBusy] = useAsyncAction(() =>
    fetchAllRows(api, url).then(selectRows, (error: Error) => void message.error(error.message)),
  );
  return (
    count > selectedRows.length &&
    count <= BULK_LIMITS.each && (
      <Button type="link" className="row-action" loading={isBusy} onClick={() => select()}>
        {t('选择全部 {count} 条', { count })}
      </Button>
    )
  );
}

/** The actions for the selected rows. An action that is available for none of them is left out. */
export function BulkActions({ page, list, start }: ListProps): ReactNode {
  const { selectedRows, selectRows } = list;
  const items = page.rowActions
    .filter((action) => action.bulk && selectedRows.some((row) => isActionAvailable(action, row)))
    .map((action) => ({
      key: action.name,
      danger: action.danger,
      label: t('批量{action}', { action: action.title }),
      // An update or a removal reports the rows that it skips. A link or a create cannot, so it gets only the rows that
      // allow it.
      onClick: () =>
        startAction(
          action,
          selectedRows.filter(
            (row) => action.kind === 'update' || action.kind === 'remove' || isActionAvailable(action, row),
          ),
          start,
          {
            isBulk: true,
            labels: action.kind === 'create' ? [] : selectedRows.map((row) => formatRowLabel(page, row)),
          },
        ),
    }));
  const count = items.length > MAX_INLINE_ACTIONS ? MAX_INLINE_ACTIONS - 1 : MAX_INLINE_ACTIONS;
  return (
    <>
      <span role="status">{t('已选 {count} 条', { count: selectedRows.length })}</span>
      <SelectAll list={list} />
      <Button type="link" className="row-action" onClick={() => selectRows([])}>
        {t('取消选择')}
      </Button>
      {items.slice(0, count).map(({ key, label, ...rest }) => (
        <Button key={key} {...rest}>
          {label}
        </Button>
      ))}
      {items.length > count && (
        <Dropdown menu={{ items: items.slice(count) }} trigger={['click']} autoFocus>
          <Button>{t('更多批量操作')}</Button>
        </Dropdown>
      )}
    </>
  );
}
