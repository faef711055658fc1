import { Alert } from 'antd';
import { sortBy } from 'lodash-es';
import { type CSSProperties, type ReactNode, useCallback, useState } from 'react';
import { displayValue, ErrorAlert, t, useApi, useAppState, useRequest, type ValueKind } from 'qiping/web';
import { type MapProps, loadMapData, RegionMap } from '../../maps/web/index.ts';
import { type Level, THRESHOLDS } from '../formula.ts';
import type { AmapKeys, NamedRating, Survey } from '../protocol.ts';
import { BaseMap } from './BaseMap.tsx';
import { ScoreParts } from './ScoreParts.tsx';

/** A station's dot must stand out on a region of its own level. */
const COLORS: Record<Level, { region: string; station: string }> = {
  high: { region: '#f8b4b0', station: '#b3121c' },
  medium: { region: '#ffe0a3', station: '#e07c00' },
  low: { region: '#d3ecdb', station: '#2f8f5b' },
  unrated: { region: '#e1e4e9', station: '#7b8491' },
};

interface RiskOverviewProps {
  survey: Survey;
  levels: ValueKind;
  region?: string;
  station?: number;
  onSelectRegion: (code: string) => void;
  onSelectStation: (id: number) => void;
}

function Legend({ levels, unlocatedCount }: { levels: ValueKind; unlocatedCount: number }): ReactNode {
  return (
    <ul className="risk-legend">
      {Object.entries(COLORS).map(([level, { region, station }]) => (
        <li key={level} style={{ '--region': region, '--station': station } as CSSProperties}>
          {displayValue(level, levels)}{' '}
          {level in THRESHOLDS && `≥ ${THRESHOLDS[level as keyof typeof THRESHOLDS]}`}
        </li>
      ))}
      {unlocatedCount > 0 && <li>{t('{count} 家单位没有经纬度，不在图上', { count: unlocatedCount })}</li>}
    </ul>
  );
}

/** The map, beside the parts of the score of whatever is selected on it. */
export function RiskOverview({
  survey,
  levels,
  region,
  station,
  onSelectRegion,
  onSelectStation,
}: RiskOverviewProps): ReactNode {
  const { areaCode, whole, regions, stations, securityJsCode } = survey;
  const api = useApi();
  const { amapKey } = useAppState().site as AmapKeys;
  const mapData = useRequest(
    useCallback((signal: AbortSignal) => loadMapData(api, areaCode, signal), [api, areaCode]),
  );
  const [hasFailed, setFailed] = useState(false);
  const fail = useCallback(() => setFailed(true), []);
  const Canvas = useCallback(
    (mapProps: MapProps) => (
      <BaseMap amapKey={amapKey ?? ''} securityJsCode={securityJsCode} mapProps={mapProps} onFailure={fail} />
    ),
    [amapKey, securityJsCode, fail],
  );

  const noteOf = ({ score, level }: NamedRating): string =>
    `${score.toFixed(1)} ${displayValue(level, levels)}`;
  const regionStyles = Object.fromEntries(
    regions.map((each) => [each.code, { color: COLORS[each.level].region, note: noteOf(each) }]),
  );
  // The worst are drawn last, and so on top.
  const pins = sortBy(stations, 'score').flatMap(({ position, ...each }) =>
    position
      ? { id: each.id, name: each.name, position, color: COLORS[each.level].station, note: noteOf(each) }
      : [],
  );
  const rating =
    stations.find(({ id }) => id === station) ??
    regions.find(({ code }) => code === region) ??
    whole ??
    regions[0];
  return (
    <>
      {hasFailed && (
        <Alert className="notice" type="warning" showIcon closable message={t('地图API加载失败')} />
      )}
      <ErrorAlert error={mapData.error} retry={mapData.reload} />
      <section className="panel risk">
        {mapData.data && (
          <RegionMap
            mapData={mapData.data}
            theme="light"
            regionStyles={regionStyles}
            selected={region}
            onSelect={onSelectRegion}
            pins={pins}
            selectedPin={station}
            onSelectPin={onSelectStation}
            Canvas={amapKey && !hasFailed ? Canvas : undefined}
            legend={
              <Legend
                levels={levels}
                unlocatedCount={mapData.data.boundaries ? stations.length - pins.length : 0}
              />
            }
          />
        )}
        {rating && <ScoreParts rating={rating} levels={levels} />}
      </section>
    </>
  );
}
