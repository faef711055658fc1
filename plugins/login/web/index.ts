/** What other plugins may import of this one in the browser. */
export { Arrival } from './Arrival.tsx';
export { Setting, Sheet } from './Sheet.tsx';
