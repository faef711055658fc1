import { type ComponentType, type CSSProperties, lazy, memo, type ReactNode } from 'react';
import { LazyBoundary, t } from 'qiping/web';
import type { Drawing } from './drawing.ts';
import './region-map.css';

const MapCanvas = lazy(() => import('./MapCanvas.tsx'));

export interface RegionMapProps extends Drawing {
  /** Draws it in place of ECharts. It has a ground of its own, and so needs no boundaries. */
  Canvas?: ComponentType<Drawing>;
  /** Drawn in a corner of the map. */
  legend?: ReactNode;
}

/** An area's divisions as a map, and as buttons under it. Without boundaries the buttons are a grid that takes its place. */
export const RegionMap = memo(function RegionMap({ Canvas, legend, ...drawing }: RegionMapProps): ReactNode {
  const { atlas, tone, marks, selected, onSelect } = drawing;
  const { areaName, divisions, reviewNumber } = atlas.setting;
  // What is filed under the area's own code has no shape on the map.
  const own = marks[atlas.areaCode];
  const Drawn = Canvas ?? (atlas.boundaries && MapCanvas);
  return (
    <div className={`region-map ${tone} ${Drawn ? 'drawn' : 'grid'}`}>
      <div className="map-frame">
        <LazyBoundary>{Drawn && <Drawn {...drawing} />}</LazyBoundary>
        <div className="map-legend">{legend}</div>
        {atlas.boundaries && (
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
            disabled={!marks[code] || !onSelect}
            aria-pressed={code === selected}
            style={{ '--mark': marks[code]?.color } as CSSProperties}
            onClick={() => onSelect?.(code)}
          >
            {name}
            {!Drawn && <small>{marks[code]?.note}</small>}
          </button>
        ))}
        {own && (
          <button type="button" className="own" disabled style={{ '--mark': own.color } as CSSProperties}>
            {t('{name}本级', { name: areaName })} <small>{own.note}</small>
          </button>
        )}
      </div>
    </div>
  );
});
