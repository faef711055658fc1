/** `qiping/plugin`: all that a plugin's server code may import of the engine. */
export * from './shared.ts';
export type { Call, Plugin, Row, Rows } from './call.ts';
