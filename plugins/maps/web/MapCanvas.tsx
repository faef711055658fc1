import { MapChart, ScatterChart } from 'echarts/charts';
import { GeoComponent, TooltipComponent } from 'echarts/components';
import { type ECharts, init, use as register, registerMap } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { CanvasRenderer } from 'echarts/renderers';
import { isEqual } from 'lodash-es';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from 'qiping/web';
import type { Drawing } from './drawing.ts';
import { type Item, mapOption, type Picture } from './map-option.ts';

register([MapChart, ScatterChart, GeoComponent, TooltipComponent, LabelLayout, CanvasRenderer]);

/** A wall shows one chart for months. It is painted only when its picture changes; a selection merely changes a state. */
export default function MapCanvas(drawing: Drawing): ReactNode {
  const { areaCode, boundaries, setting } = drawing.atlas;
  const place = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>();
  const painted = useRef<[Picture, number]>();
  const [em, setEm] = useState<number>();

  useEffect(() => {
    const element = place.current;
    if (!element || !boundaries) return undefined;
    registerMap(areaCode, boundaries);
    const canvas = (chart.current = init(element));
    const watcher = new ResizeObserver(() => {
      // A page that is being left has no size, and ECharts cannot lay out a map in that.
      if (element.clientWidth === 0 || element.clientHeight === 0) return;
      canvas.resize();
      setEm(parseFloat(getComputedStyle(element).fontSize));
    });
    watcher.observe(element);
    return () => {
      watcher.disconnect();
      canvas.dispose();
      painted.current = undefined;
    };
  }, [areaCode, boundaries]);

  useEffect(() => {
    const canvas = chart.current;
    if (!canvas || !em) return;
    const { selected, onSelect, onSelectPin, ...picture } = drawing;
    if (!isEqual(painted.current, [picture, em])) canvas.setOption(mapOption(picture, em));
    painted.current = [picture, em];
    const showSelected = (): void => {
      const dataIndex = picture.atlas.boundaries?.features.map((_, index) => index);
      canvas.dispatchAction({ type: 'unselect', seriesIndex: 0, dataIndex });
      if (selected) canvas.dispatchAction({ type: 'select', seriesIndex: 0, name: selected });
    };
    showSelected();
    canvas.off('click').on('click', ({ data }) => {
      const { code, pin } = (data ?? {}) as Partial<Item>;
      // ECharts has selected what was clicked, but that is for the map's owner to decide.
      showSelected();
      if (code) onSelect?.(code);
      if (pin) onSelectPin?.(pin);
    });
  }, [drawing, em]);

  return (
    <div
      ref={place}
      className="map-canvas"
      role="img"
      aria-label={t('{area}地图', { area: setting.areaName })}
    />
  );
}
