import { MapChart, ScatterChart } from 'echarts/charts';
import { GeoComponent, TooltipComponent } from 'echarts/components';
import { type ECharts, init, use as register, registerMap } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { CanvasRenderer } from 'echarts/renderers';
import { isEqual } from 'lodash-es';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from 'qiping/web';
import type { MapProps } from './map-props.ts';
import { type MapItem, mapOption, type StaticMapProps } from './map-option.ts';

register([MapChart, ScatterChart, GeoComponent, TooltipComponent, LabelLayout, CanvasRenderer]);

/** A wall display shows one chart for months. Its option is set only when the data changes, not on each selection. */
export default function MapCanvas(mapProps: MapProps): ReactNode {
  const { areaCode, boundaries, setting } = mapProps.mapData;
  const container = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>();
  const lastRendered = useRef<[StaticMapProps, number]>();
  const [em, setEm] = useState<number>();

  useEffect(() => {
    const element = container.current;
    if (!element || !boundaries) return undefined;
    registerMap(areaCode, boundaries);
    const canvas = (chart.current = init(element));
    const observer = new ResizeObserver(() => {
      // A page that is being unmounted has no size, and ECharts cannot lay out a map without one.
      if (element.clientWidth === 0 || element.clientHeight === 0) return;
      canvas.resize();
      setEm(parseFloat(getComputedStyle(element).fontSize));
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      canvas.dispose();
      lastRendered.current = undefined;
    };
  }, [areaCode, boundaries]);

  useEffect(() => {
    const canvas = chart.current;
    if (!canvas || !em) return;
    const { selected, onSelect, onSelectPin, ...staticProps } = mapProps;
    if (!isEqual(lastRendered.current, [staticProps, em])) canvas.setOption(mapOption(staticProps, em));
    lastRendered.current = [staticProps, em];
    const showSelected = (): void => {
      const dataIndex = staticProps.mapData.boundaries?.features.map((_, index) => index);
      canvas.dispatchAction({ type: 'unselect', seriesIndex: 0, dataIndex });
      if (selected) canvas.dispatchAction({ type: 'select', seriesIndex: 0, name: selected });
    };
    showSelected();
    canvas.off('click').on('click', ({ data }) => {
      const { code, pin } = (data ?? {}) as Partial<MapItem>;
      // ECharts selects whatever was clicked, but the selection is controlled by the parent component.
      showSelected();
      if (code) onSelect?.(code);
      if (pin) onSelectPin?.(pin);
    });
  }, [mapProps, em]);

  return (
    <div
      ref={container}
      className="map-canvas"
      role="img"
      aria-label={t('{area}地图', { area: setting.areaName })}
    />
  );
}
