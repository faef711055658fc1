import { type EChartsCoreOption, format } from 'echarts/core';
import { compact } from 'lodash-es';
import { INITIAL_ZOOM } from '../protocol.ts';
import type { MapProps } from './map-props.ts';

const THEMES = {
  dark: {
    blank: '#0d2447',
    border: '#63d3ff',
    text: '#eaf6ff',
    halo: '#06152f',
    selected: '#f5b83d',
    outline: '#fff3d1',
    bubble: '#ffffff',
  },
  light: {
    blank: '#eef0f3',
    border: '#7b8491',
    text: '#1f2937',
    halo: '#ffffff',
    selected: undefined,
    outline: '#0d2f5e',
    bubble: '#1458b8',
  },
};

/** The margin, in percent, at which the initial zoom leaves 3% free on either side. */
const MARGIN = 50 - 47 / INITIAL_ZOOM;

/** The data of each item in the chart's option, which clicks and tooltips receive. */
export interface MapItem {
  title: string;
  note?: string;
  code?: string;
  pin?: number;
}

/** The map's props without the selected region, which changes too often to redraw everything for it. */
export type StaticMapProps = Omit<MapProps, 'selected' | 'onSelect' | 'onSelectPin'>;

/** `em` is the font size around the map. Everything on the map is scaled by it. */
export function mapOption(
  { mapData, theme, regionStyles, pins = [], selectedPin }: StaticMapProps,
  em: number,
): EChartsCoreOption {
  const { setting, areaCode, boundaries } = mapData;
  const colors = THEMES[theme];
  const view = {
    map: areaCode,
    nameProperty: 'adcode',
    zoom: setting.mapZoom,
    center: setting.dashboardMapCenter,
    preserveAspect: true,
    left: `${MARGIN}%`,
    right: `${MARGIN}%`,
    top: `${MARGIN}%`,
    bottom: `${MARGIN}%`,
  };
  const label = {
    show: true,
    formatter: ({ data }: { data: MapItem }) => data.title,
    fontSize: 0.9 * em,
    color: colors.text,
    textBorderColor: colors.halo,
    textBorderWidth: em / 8,
  };
  const outline = { borderColor: colors.outline, borderWidth: em / 7 };

  const regions = (boundaries?.features ?? []).map(({ properties: { adcode, name } }) => {
    const regionStyle = regionStyles[adcode];
    const areaColor = regionStyle?.color ?? colors.blank;
    return {
      name: adcode,
      title: setting.divisions.find(({ code }) => code === adcode)?.name ?? name,
      note: regionStyle?.note,
      code: regionStyle && adcode,
      itemStyle: { areaColor },
      label: { opacity: regionStyle ? 1 : 0.55 },
      select: { disabled: !regionStyle, itemStyle: { areaColor: colors.selected ?? areaColor, ...outline } },
      emphasis: { disabled: !regionStyle, itemStyle: { areaColor, ...outline } },
    };
  });

  return {
    animation: false,
    tooltip: {
      confine: true,
      textStyle: { fontSize: em },
      formatter: ({ data }: { data?: MapItem }) =>
        compact([data?.title, data?.note]).map(format.encodeHTML).join('<br>'),
    },
    // The coordinate system for the pins.
    geo: { ...view, show: false, silent: true },
    series: [
      {
        type: 'map',
        ...view,
        selectedMode: 'single',
        select: { label: { color: label.color, fontWeight: 'bold' } },
        emphasis: { label: { color: label.color } },
        itemStyle: { borderColor: colors.border, borderWidth: em / 18 },
        label,
        labelLayout: { hideOverlap: true },
        data: regions,
      },
      {
        type: 'scatter',
        coordinateSystem: 'geo',
        z: 3,
        silent: true,
        symbol: 'pin',
        symbolSize: 1.4 * em,
        itemStyle: { color: colors.bubble, opacity: 1 },
        label: { ...label, position: 'top', distance: 0, fontSize: 0.8 * em },
        data: setting.bubbleData.map(({ name, value }) => ({ title: name, value })),
      },
      {
        type: 'scatter',
        coordinateSystem: 'geo',
        z: 4,
        data: pins.map(({ id, name, note, color, position }) => ({
          title: name,
          note,
          pin: id,
          value: position,
          symbolSize: (id === selectedPin ? 1.4 : 0.75) * em,
          itemStyle: {
            color,
            opacity: 1,
            borderColor: id === selectedPin ? colors.text : colors.halo,
            borderWidth: em / 10,
          },
        })),
      },
    ],
  };
}
