import { Button } from 'antd';
import { find } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import { useSearchParams } from 'react-router-dom';
import { type CellRenderer, CellValue, ListPage, type ListState, type PageView } from 'qiping/web';
import type { RiskReply } from '../protocol.ts';
import { Overview } from './Overview.tsx';
import './risk.css';

/** In the address, so that Back from a count's rows comes to the same station. The next search drops it. */
const STATION = 'Station';

export default function RiskMap({ page }: { page: PageView }): ReactNode {
  const [address, setAddress] = useSearchParams();
  const station = Number(address.get(STATION)) || undefined;
  const selectStation = useCallback(
    (id: number | undefined) => {
      const next = new URLSearchParams(address);
      if (id) next.set(STATION, String(id));
      else next.delete(STATION);
      setAddress(next, { replace: true });
      window.scrollTo({ top: 0 });
    },
    [address, setAddress],
  );
  const cell = useCallback<CellRenderer>(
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
  const above = ({ rows, query: { filters }, dispatch }: ListState): ReactNode => {
    const { survey } = (rows.data ?? {}) as Partial<RiskReply>;
    const region = filters.DivisionCode?.[0];
    return (
      survey && (
        <Overview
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
  return <ListPage page={page} renderAbove={above} renderCell={cell} />;
}
