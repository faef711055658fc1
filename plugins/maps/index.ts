/** What other plugins may import of this one, on the server and in the browser. */
export { type Division, mapAreaOf, type Position } from './protocol.ts';
