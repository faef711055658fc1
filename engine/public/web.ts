/**
 * `qiping/web`: all that a plugin's browser code may import of the engine, whether the plugin is the package's or a
 * project's. Later releases add to it and remove nothing.
 */
export type * from '../web/web-plugin.ts';
export * from './web/requests.ts';
export * from './web/session.ts';
export * from './web/components.ts';
export * from './web/hooks.ts';
export * from './web/values.ts';
export * from './web/design.ts';
