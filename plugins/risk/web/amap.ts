/** The part of AMap's JavaScript API 2.0 that the base map uses. */
import { withParams } from 'qiping/web';
import type { MapProps } from '../../maps/web/index.ts';

const SCRIPT = 'https://webapi.amap.com/maps';

interface Overlay {
  on(event: 'click', listener: () => void): void;
}

interface BaseMap {
  add(overlays: Overlay[]): void;
  clearMap(): void;
  setFitView(): void;
}

interface AmapLibrary {
  Map: new (containerId: string) => BaseMap;
  Polygon: new (options: object) => Overlay;
  CircleMarker: new (options: object) => Overlay;
}

type Frame = typeof window & { AMap?: AmapLibrary; _AMapSecurityConfig?: { securityJsCode: string } };

function createRenderer(frame: Frame, AMap: AmapLibrary): (mapProps: MapProps) => void {
  const map = new AMap.Map('map');
  let fittedAreaCode: string | undefined;
  const overlay = (Kind: AmapLibrary['Polygon'], options: object, onClick: () => void): Overlay => {
    // The iframe has its own globals, so this window's arrays would fail its `instanceof Array` checks.
    const instance = new Kind(frame.JSON.parse(JSON.stringify({ ...options, cursor: 'pointer' })) as object);
    instance.on('click', onClick);
    return instance;
  };
  return ({ mapData, regionStyles, selected, onSelect, pins = [], selectedPin, onSelectPin }) => {
    const regions = (mapData.boundaries?.features ?? []).flatMap(({ properties: { adcode }, geometry }) => {
      const style = {
        fillColor: regionStyles[adcode]?.color,
        fillOpacity: 0.55,
        strokeColor: '#0d2f5e',
        strokeWeight: adcode === selected ? 3 : 1,
      };
      return regionStyles[adcode]
        ? geometry.coordinates.map((path) =>
            overlay(AMap.Polygon, { ...style, path }, () => onSelect?.(adcode)),
          )
        : [];
    });
    const stations = pins.map(({ id, position, color }) => {
      const style = {
        fillColor: color,
        fillOpacity: 1,
        strokeColor: '#ffffff',
        radius: id === selectedPin ? 10 : 6,
        zIndex: 20,
      };
      return overlay(AMap.CircleMarker, { ...style, center: position }, () => onSelectPin?.(id));
    });
    map.clearMap();
    map.add(frame.Array.of(...regions, ...stations));
    if (fittedAreaCode !== mapData.areaCode) map.setFitView();
    fittedAreaCode = mapData.areaCode;
  };
}

/** Loads AMap into the iframe and returns a function that draws on it. With a wrong key, the script defines nothing. */
export async function openBaseMap(
  { contentWindow }: HTMLIFrameElement,
  key: string,
  securityJsCode?: string,
): Promise<(mapProps: MapProps) => void> {
  const frame = contentWindow as Frame;
  // AMap's script reads this global while it loads.
  if (securityJsCode) frame._AMapSecurityConfig = { securityJsCode };
  await new Promise((onload, onerror) => {
    const src = withParams(SCRIPT, { v: '2.0', key });
    frame.document.head.append(
      Object.assign(frame.document.createElement('script'), { src, onload, onerror }),
    );
  });
  if (!frame.AMap) throw new Error('The script did not define AMap.');
  return createRenderer(frame, frame.AMap);
}
