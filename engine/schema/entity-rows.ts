import type { Row } from './json.ts';

/**
 * The stored row of each entity, by the entity's name. It is empty here: the file that `qiping types` writes adds a
 * member for each entity of the project.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Entities {}

/** Any text is accepted, so that a plugin compiles before its types are generated. */
export type EntityName = keyof Entities | (string & {});

/** A row of the named entity. Without a name, or without generated types, its values are untyped. */
export type EntityRow<Name extends string = string> = Name extends keyof Entities ? Entities[Name] : Row;
