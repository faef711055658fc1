/** What other plugins may import of this one in the browser. */
export { SetTileLinks } from './tile-links.ts';
