/** What other plugins may import of this one in the browser. */
export { RegionMap } from './RegionMap.tsx';
export { loadAtlas, type Atlas } from './atlas.ts';
export { type Drawing } from './drawing.ts';
