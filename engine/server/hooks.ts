/** The hooks that a plugin attaches to an entity. write/run-hooks.ts calls them. */
import type { Entities, EntityRow } from '../schema/entity-rows.ts';
import type { MessageValues } from '../schema/messages.ts';
import type { Context } from './runtime.ts';

/** Reports a message at a field, or about the whole row if the field is null. The message is a text of the locales. */
export type Report<Row> = (
  field: (keyof Row & string) | null,
  message: string,
  values?: MessageValues,
) => void;

/** What a delete hook receives for one row. */
export interface DeleteEvent<Row = EntityRow> {
  /** The row's stored fields, unmasked. */
  row: Row;
  /** Refuses the write with a 400, and rolls it back. The hook runs on, so it can report several fields. */
  reject: Report<Row>;
}

/** What a save hook receives for one row. */
export interface SaveEvent<Row = EntityRow> extends DeleteEvent<Row> {
  /** The row as it was stored before this write. It is absent for a new row. */
  before?: Readonly<Row>;
  /** Whether the write changes any of these fields. In a new row, every field counts as changed. */
  changed: (...fields: (keyof Row & string)[]) => boolean;
  /** Shows the user a warning. The row is saved anyway. */
  warn: Report<Row>;
}

/** Each hook is called once for each row, with the context of the write's transaction. It may be async. */
export interface EntityHooks<Row = EntityRow> {
  /**
   * Runs before the entity's own rule, and may assign to `row`. A new row has no id yet. It also runs for dry runs and
   * for rows that are rejected afterwards, so it may read but not write.
   */
  beforeSave?(event: SaveEvent<Row>, context: Context): unknown;
  /** Runs once a new or changed row is stored, before the commit. It may write other rows. */
  afterSave?(event: SaveEvent<Readonly<Row>>, context: Context): unknown;
  /** Runs before a row is deleted. It may write other rows, such as those that refer to this one. */
  beforeDelete?(event: DeleteEvent<Readonly<Row>>, context: Context): unknown;
  /** Runs once a row is deleted, before the commit. */
  afterDelete?(event: DeleteEvent<Readonly<Row>>, context: Context): unknown;
}

/** Hooks by the name of their entity. Once `qiping types` has filled `Entities`, names and rows are typed. */
export type Hooks = [keyof Entities] extends [never]
  ? Record<string, EntityHooks>
  : { [Name in keyof Entities]?: EntityHooks<Entities[Name]> };

/** One plugin's hooks on one entity. */
export interface AttachedHooks {
  plugin: string;
  entity: string;
  hooks: EntityHooks;
}
