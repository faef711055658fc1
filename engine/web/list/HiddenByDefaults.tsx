import { Alert, Button } from 'antd';
import { map } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { inBackground, useApi } from '../api.ts';
import { t } from '../language.ts';
import { useRequest } from '../useRequest.ts';
import { type WiderSearch, buildWiderSearch } from './hidden-by-defaults.ts';
import type { ListState } from './useList.ts';

function Notice({ wider, total, list }: { wider: WiderSearch; total: number; list: ListState }): ReactNode {
  const api = useApi();
  const { countUrl, shownCountUrl, defaults, filters } = wider;
  const countHidden = useCallback(
    async (signal: AbortSignal) => {
      const count = async (url: string): Promise<number> =>
        (await inBackground(api).call<ListReply>(url, { signal })).totalCount;
      return (await count(countUrl)) - (shownCountUrl ? await count(shownCountUrl) : total);
    },
    [api, countUrl, shownCountUrl, total],
  );
  const { data: hidden = 0, error, loading } = useRequest(countHidden);
  if (loading || (hidden <= 0 && !error)) return null;
  const titles = map(defaults, 'title').join(t('、'));
  return (
    <Alert
      className="notice"
      type="info"
      showIcon
      message={
        error
          ? t('默认条件（{titles}）可能隐藏了符合查询的记录', { titles })
          : t('另有 {count} 条符合查询的记录被默认条件（{titles}）隐藏', { count: hidden, titles })
      }
      action={
        <Button size="small" onClick={() => list.dispatch({ type: 'search', filters })}>
          {t('全部显示')}
        </Button>
      }
    />
  );
}

/**
 * Tells the user when default filters hide matching rows. It counts them after the list has loaded, so that it never
 * delays the list.
 */
export function HiddenByDefaults({ page, list }: { page: PageView; list: ListState }): ReactNode {
  const total = list.rows.data?.totalCount;
  if (total === undefined) return null;
  const wider = buildWiderSearch(page, list.query.filters, total);
  return wider && !list.rows.loading && <Notice key={total} wider={wider} total={total} list={list} />;
}
