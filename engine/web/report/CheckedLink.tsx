import { Alert, Spin } from 'antd';
import { compact, find, some } from 'lodash-es';
import type { ReactNode } from 'react';
import { Navigate, useLocation, useSearchParams } from 'react-router-dom';
import type { PageView } from '../../schema/view/views.ts';
import { trailTo, useChoices } from '../inputs/useChoices.ts';
import { t } from '../language.ts';
import { fromAddress } from '../list/list-query.ts';
import { focusOf } from './opening.ts';

/**
 * When a link names a column, tab or division that the report does not have, this opens the report unfiltered and shows
 * a warning.
 */
export function CheckedLink({ page, children }: { page: PageView; children: ReactNode }): ReactNode {
  const [address] = useSearchParams();
  const { unknown: told } = (useLocation().state ?? {}) as { unknown?: string };
  const query = fromAddress(page, address);
  const byDivision = find(page.filters, { op: 'under', type: 'code' });
  const asked = query.filters[byDivision?.name ?? ''] ?? [];
  const { choices, loading } = useChoices({ dropdown: byDivision?.dropdown });
  if (loading && asked.length > 0) return <Spin className="waiting" delay={200} />;
  const [unknown] = compact([
    !focusOf(page, query) && query.focus,
    !some(page.tabs, { name: query.tab }) && query.tab,
    // If the divisions could not be loaded, the server validates the code.
    choices.length > 0 && asked.find((code) => trailTo(code, choices).length === 0),
  ]);
  if (unknown) return <Navigate replace to={{ search: '' }} state={{ unknown }} />;
  return (
    <>
      {told && (
        <Alert
          className="notice"
          type="warning"
          showIcon
          closable
          message={t('链接中的“{unknown}”不是这张报表的统计项或您辖区内的地区，现在显示的是未筛选的报表', {
            unknown: told,
          })}
        />
      )}
      {children}
    </>
  );
}
