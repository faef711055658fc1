/**
 * `qiping/plugin`: all that a plugin's server code may import of the engine, whether the plugin is the package's or a
 * project's. Later releases add to it and remove nothing.
 */
/// <reference types="node" preserve="true" />
export * from './definition.ts';
export * from './rows.ts';
export * from './routes.ts';
export * from './drafts.ts';
export * from './catalog.ts';
export * from './sql.ts';
export * from './system.ts';
export * from './shared.ts';
