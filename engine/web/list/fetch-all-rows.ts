import type { Row } from '../../schema/json.ts';
import { MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { ListReply } from '../../schema/view/views.ts';
import type { Api } from '../api.ts';
import { t } from '../language.ts';

/**
 * Reads every page of a list. Rows added or removed between two calls shift the pages, so that throws instead of
 * returning an incomplete list.
 */
export async function fetchAllRows(api: Api, url: string): Promise<Row[]> {
  const rows = new Map<number, Row>();
  const totals = new Set<number>();
  let received = 0;
  for (let index = 1; ; index++) {
    const { totalCount, list } = await api.call<ListReply>(
      withParams(url, { PageIndex: index, CountPerPage: MAX_PAGE_SIZE }),
    );
    for (const row of list) rows.set(row.id, row);
    totals.add(totalCount);
    received += list.length;
    if (totals.size > 1 || rows.size < received || (list.length === 0 && received < totalCount)) {
      throw new Error(t('读取期间数据发生了变化，请重试'));
    }
    if (received >= totalCount) return [...rows.values()];
  }
}
