import { type ComponentType, type CSSProperties, lazy, memo, type ReactNode } from 'react';
import { LazyBoundary, t } from 'qiping/web';
import type { MapProps } from './map-props.ts';
import './region-map.css';

const MapCanvas = lazy(() => import('./MapCanvas.tsx'));

export interface RegionMapProps extends MapProps {
  /** Draws the map instead of ECharts. It brings its own base map, so it needs no boundaries. */
  Canvas?: ComponentType<MapProps>;
  /** Drawn in a corner of the map. */
  legend?: ReactNode;
}

/** Shows an area's divisions as a map with buttons below it. Without boundaries, a grid of buttons replaces the map. */
export const RegionMap = memo(function RegionMap({ Canvas, legend, ...mapProps }: RegionMapProps): ReactNode {
  const { mapData, theme, regionStyles, selected, onSelect } = mapProps;
  const { areaName, divisions, reviewNumber } = mapData.setting;
  // Rows that have the area's own code belong to no shape on the map, so they get a button of their own.
  const areaStyle = regionStyles[mapData.areaCode];
  const Renderer = Canvas ?? (mapData.boundaries && MapCanvas);
  return (
    <div className={`region-map ${theme} ${Renderer ? 'drawn' : 'grid'}`}>
      <div className="map-frame">
        <LazyBoundary>{Renderer && <Renderer {...mapProps} />}</LazyBoundary>
        <div className="map-legend">{legend}</div>
        {mapData.boundaries && (
          <small className="review-number">
            {reviewNumber ? t('审图号：{reviewNumber}', { reviewNumber }) : t('未填写审图号')}
          </small>
        )}
      </div>
      <div className="divisions" role="group" aria-label={t('下级区划')}>
        {divisions.map(({ code, name }) => (
          <button
            key={code}
            type="button"
            disabled={!regionStyles[code] || !onSelect}
            aria-pressed={code === selected}
            style={{ '--region-color': regionStyles[code]?.color } as CSSProperties}
            onClick={() => onSelect?.(code)}
          >
            {name}
            {!Renderer && <small>{regionStyles[code]?.note}</small>}
          </button>
        ))}
        {areaStyle && (
          <button
            type="button"
            className="whole-area"
            disabled
            style={{ '--region-color': areaStyle.color } as CSSProperties}
          >
            {t('{name}本级', { name: areaName })} <small>{areaStyle.note}</small>
          </button>
        )}
      </div>
    </div>
  );
});
