import { PlusOutlined } from '@ant-design/icons';
import { Alert, Button, Select } from 'antd';
import { type ReactNode, useCallback, useState } from 'react';
import {
  type CellRenderer,
  CellValue,
  DESIGNER,
  ErrorAlert,
  ListPage,
  type Overview,
  type PageView,
  t,
  useGet,
  withParams,
} from 'qiping/web';
import { NewPageDialog } from './NewPageDialog.tsx';
import { SearchSelect } from './SearchSelect.tsx';
import type { DesignTarget } from './editor-state.ts';

/** Chooses the page to design. Below it is the list of published changes. */
export function StartScreen({
  page,
  open,
}: {
  page: PageView;
  open: (target: DesignTarget) => void;
}): ReactNode {
  const [picked, pick] = useState<string>();
  const [isAdding, setAdding] = useState(false);
  const { data, error, loading, reload } = useGet<Overview>(withParams(DESIGNER, { DivisionCode: picked }));
  const divisionCode = picked ?? data?.divisionCode ?? '';
  const hasRegions = divisionCode !== '';
  const renderCell = useCallback<CellRenderer>(
    (row, column) =>
      column.name === 'title' ? (
        <Button
          className="row-action"
          type="link"
          size="small"
          onClick={() => open({ divisionCode: String(row.divisionCode ?? ''), page: String(row.page) })}
        >
          {String(row.title)}
        </Button>
      ) : (
        <CellValue row={row} column={column} />
      ),
    [open],
  );
  return (
    <>
      <section className="panel design-start">
        {hasRegions && (
          <>
            <label htmlFor="design-region">{t('地区')}</label>
            <Select
              id="design-region"
              showSearch
              optionFilterProp="label"
              options={data?.regions}
              value={data && divisionCode}
              onChange={pick}
            />
          </>
        )}
        <label htmlFor="design-page">{t('页面')}</label>
        <SearchSelect
          id="design-page"
          placeholder={t('选择要修改的页面')}
          loading={loading}
          options={data?.groups.flatMap(({ label, pages }) =>
            pages.length > 0 ? { label, options: pages } : [],
          )}
          value={null}
          onChange={(id: string) => open({ divisionCode, page: id })}
        />
        <Button icon={<PlusOutlined aria-hidden />} disabled={!data} onClick={() => setAdding(true)}>
          {t('从实体新建')}
        </Button>
        {hasRegions && <span className="muted">{t('发布后在所选地区及其下级地区生效')}</span>}
      </section>
      <ErrorAlert error={error} retry={reload} />
      {data?.passedBy.map(({ divisionName, message, ...place }) => (
        <Alert
          key={`${place.divisionCode} ${place.page}`}
          className="notice"
          type="warning"
          showIcon
          message={t('{region}对 {page} 的修改不再能通过检查，没有生效', {
            region: divisionName,
            page: place.page,
          })}
          description={message}
          action={<Button onClick={() => open(place)}>{t('打开')}</Button>}
        />
      ))}
      {isAdding && data && <NewPageDialog overview={data} open={open} onClose={() => setAdding(false)} />}
      <ListPage page={page} renderCell={renderCell} />
    </>
  );
}
