import { ArrowLeftOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { type ReactNode, useMemo, useState } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { FilterTags } from '../list/FilterTags.tsx';
import { initialQuery, toSearchParams } from '../list/list-query.ts';
import { ListPage } from '../list/ListPage.tsx';
import type { ListState } from '../list/useList.ts';
import { type DrillOrigin, buildDrillPage } from './drill.ts';

/** The rows behind one count, under the filters that the report had. */
export function DrillPage({ report, measure }: { report: PageView; measure: string }): ReactNode {
  const navigate = useNavigate();
  // Paging adds a history entry without this state, so the first value is kept.
  const [origin] = useState(useLocation().state as DrillOrigin | null);
  const page = useMemo(() => buildDrillPage(report, measure, origin?.rowLabel), [report, measure, origin]);
  const renderAbove = ({ query: { filters } }: ListState): ReactNode => {
    const same = toSearchParams(report, { ...initialQuery(report), filters });
    return (
      <section className="panel drill-bar">
        <Button
          icon={<ArrowLeftOutlined aria-hidden />}
          onClick={() => void navigate({ search: origin?.search ?? same.toString() })}
        >
          {t('返回报表')}
        </Button>
        <FilterTags
          filters={report.filters.map((filter) => ({ ...filter, place: 'nowhere' }))}
          values={filters}
        />
      </section>
    );
  };
  return page && <ListPage page={page} renderAbove={renderAbove} />;
}
