import { Pagination, type PaginationProps } from 'antd';
import type { ReactNode } from 'react';
import { t } from '../language.ts';

export function Pager(props: PaginationProps): ReactNode {
  const showTotal = (total: number): string => t('共 {total} 条', { total });
  return (
    <Pagination
      className="pager"
      align="end"
      size="small"
      showSizeChanger={props.pageSizeOptions !== undefined}
      showTotal={showTotal}
      {...props}
    />
  );
}
