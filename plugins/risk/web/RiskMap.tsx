import { Button } from 'antd';
import { find } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import { useSearchParams } from 'react-router-dom';
import { type CellRenderer, CellValue, ListPage, type ListState, type PageView } from 'qiping/web';
import type { RiskReply } from '../protocol.ts';
import { RiskOverview } from './RiskOverview.tsx';
import './risk.css';

/** The selected station is kept in the URL, so that Back from a drill-down returns to it. A new search clears it. */
const STATION_PARAM = 'Station';

export default function RiskMap({ page }: { page: PageView }): ReactNode {
  const [searchParams, setSearchParams] = useSearchParams();
  const station = Number(searchParams.get(STATION_PARAM)) || undefined;
  const selectStation = useCallback(
    (id: number | undefined) => {
      const next = new URLSearchParams(searchParams);
      if (id) next.set(STATION_PARAM, String(id));
      else next.delete(STATION_PARAM);
      setSearchParams(next, { replace: true });
      window.scrollTo({ top: 0 });
    },
    [searchParams, setSearchParams],
  );
  const renderCell = useCallback<CellRenderer>(
    (row, column) =>
      column.name === 'name' ? (
        <Button className="row-action" type="link" size="small" onClick={() => selectStation(row.id)}>
          {String(row.name)}
        </Button>
      ) : (
        <CellValue row={row} column={column} />
      ),
    [selectStation],
  );
  const renderAbove = ({ rows, query: { filters }, dispatch }: ListState): ReactNode => {
    const { survey } = (rows.data ?? {}) as Partial<RiskReply>;
    const region = filters.DivisionCode?.[0];
    return (
      survey && (
        <RiskOverview
          survey={survey}
          levels={find(page.columns, { name: 'level' }) ?? { type: 'text' }}
          region={region}
          station={station}
          onSelectRegion={(code) =>
            dispatch({ type: 'search', filters: { ...filters, DivisionCode: code === region ? [] : [code] } })
          }
          onSelectStation={(id) => selectStation(id === station ? undefined : id)}
        />
      )
    );
  };
  return <ListPage page={page} renderAbove={renderAbove} renderCell={renderCell} />;
}
