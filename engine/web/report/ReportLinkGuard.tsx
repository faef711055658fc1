import { Alert, Spin } from 'antd';
import { compact, find, some } from 'lodash-es';
import type { ReactNode } from 'react';
import { Navigate, useLocation, useSearchParams } from 'react-router-dom';
import type { PageView } from '../../schema/view/views.ts';
import { findChoicePath, useChoices } from '../inputs/useChoices.ts';
import { t } from '../language.ts';
import { fromSearchParams } from '../list/list-query.ts';
import { findFocusedColumn } from './tab-and-focus.ts';

/**
 * When a link names a column, tab or region that the report does not have, this opens the report unfiltered and shows
 * a warning.
 */
export function ReportLinkGuard({ page, children }: { page: PageView; children: ReactNode }): ReactNode {
  const [address] = useSearchParams();
  const { unknown: rejectedValue } = (useLocation().state ?? {}) as { unknown?: string };
  const query = fromSearchParams(page, address);
  const byRegion = find(page.filters, { op: 'under', type: 'code' });
  const requestedCodes = query.filters[byRegion?.name ?? ''] ?? [];
  const { choices, loading } = useChoices({ dropdown: byRegion?.dropdown });
  if (loading && requestedCodes.length > 0) return <Spin className="waiting" delay={200} />;
  const [unknown] = compact([
    !findFocusedColumn(page, query) && query.focus,
    !some(page.tabs, { name: query.tab }) && query.tab,
    // If the regions could not be loaded, the server validates the code.
    choices.length > 0 && requestedCodes.find((code) => findChoicePath(code, choices).length === 0),
  ]);
  if (unknown) return <Navigate replace to={{ search: '' }} state={{ unknown }} />;
  return (
    <>
      {rejectedValue && (
        <Alert
          className="notice"
          type="warning"
          showIcon
          closable
          message={t('链接中的“{unknown}”不是这张报表的统计项或您辖区内的地区，现在显示的是未筛选的报表', {
            unknown: rejectedValue,
          })}
        />
      )}
      {children}
    </>
  );
}
