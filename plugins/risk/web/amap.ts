/** The little of AMap's JavaScript API 2.0 that the base map uses. */
import { withParams } from 'qiping/web';
import type { Drawing } from '../../maps/web/index.ts';

const SCRIPT = 'https://webapi.amap.com/maps';

interface Overlay {
  on(event: 'click', listener: () => void): void;
}

interface BaseMap {
  add(overlays: Overlay[]): void;
  clearMap(): void;
  setFitView(): void;
}

interface Library {
  Map: new (containerId: string) => BaseMap;
  Polygon: new (options: object) => Overlay;
  CircleMarker: new (options: object) => Overlay;
}

type Frame = typeof window & { AMap?: Library; _AMapSecurityConfig?: { securityJsCode: string } };

function painter(frame: Frame, AMap: Library): (drawing: Drawing) => void {
  const map = new AMap.Map('map');
  let fitted: string | undefined;
  const overlay = (Kind: Library['Polygon'], options: object, onClick: () => void): Overlay => {
    // The frame has classes of its own, and would not know this window's arrays for arrays.
    const made = new Kind(frame.JSON.parse(JSON.stringify({ ...options, cursor: 'pointer' })) as object);
    made.on('click', onClick);
    return made;
  };
  return ({ atlas, marks, selected, onSelect, pins = [], selectedPin, onSelectPin }) => {
    const regions = (atlas.boundaries?.features ?? []).flatMap(({ properties: { adcode }, geometry }) => {
      const style = {
        fillColor: marks[adcode]?.color,
        fillOpacity: 0.55,
        strokeColor: '#0d2f5e',
        strokeWeight: adcode === selected ? 3 : 1,
      };
      return marks[adcode]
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
    if (fitted !== atlas.areaCode) map.setFitView();
    fitted = atlas.areaCode;
  };
}

/** Loads AMap into the frame, and gives the function that draws on it. With a wrong key its script defines nothing. */
export async function openBaseMap(
  { contentWindow }: HTMLIFrameElement,
  key: string,
  securityJsCode?: string,
): Promise<(drawing: Drawing) => void> {
  const frame = contentWindow as Frame;
  // The script reads it as it loads.
  if (securityJsCode) frame._AMapSecurityConfig = { securityJsCode };
  await new Promise((onload, onerror) => {
    const src = withParams(SCRIPT, { v: '2.0', key });
    frame.document.head.append(
      Object.assign(frame.document.createElement('script'), { src, onload, onerror }),
    );
  });
  if (!frame.AMap) throw new Error('The script did not define AMap.');
  return painter(frame, frame.AMap);
}
