/** What other plugins may import of this one in the browser. */
export { RegionMap } from './RegionMap.tsx';
export { loadMapData, type MapData } from './map-data.ts';
export { type MapProps } from './map-props.ts';
