/** The types that a write shares with the plugins that take part in it. */
import type { Row, Values } from '../schema/json.ts';
import type { Action, Entity, LineTable, WriteAction } from '../schema/model.ts';
import type { Message } from '../schema/messages.ts';
import type { Context } from './runtime.ts';

/** Something that is wrong with a row, or worth a warning. */
export interface FieldProblem {
  /** The name of the field that it is about. */
  field?: string;
  message: Message;
  /**
   * True if the input is valid, but the state of some row prevents the write. The caller then gets a 409. False asks
   * for a 400, also in a transition.
   */
  isConflict?: boolean;
  /** A warning that only tells what the write did, and so is nothing to confirm beforehand. */
  isOutcome?: boolean;
}

/** A new or changed row that has not been saved yet. `R` is the entity's row type, such as `EntityRow<'book'>`. */
export interface Draft<R extends Values = Values> {
  /** Every stored field, as it will be. */
  values: R;
  /** The row as it is stored now, in an update. */
  before?: R & Row;
  /** The name that the user typed for each ref with `addMissing`, which may be the name of a new row. */
  typedNames?: Record<string, string>;
  /** The lines of each table in the form. */
  lines?: LinesDraft[];
  /** For a line that is saved in its parent's call: the parent's draft. */
  parent?: Draft;
  /** A draft with any problem is not saved. */
  problems: FieldProblem[];
  /** These are shown to the user, and the row is saved anyway. */
  warnings: FieldProblem[];
}

/** What a call does to the lines of one table. */
export interface LinesDraft {
  table: LineTable;
  /** Every line that the parent will have, in the order of the call. */
  drafts: Draft[];
  /** Those of them that are new or changed. */
  changed: Draft[];
  removed: Row[];
}

/** The context of a write to one entity, inside its transaction. */
export interface WriteContext extends Context {
  entity: Entity;
  /** The action that writes; absent in an import. */
  action?: Action & WriteAction;
  /** What the log calls this write, when it follows from a write to another entity. */
  auditAction?: string;
}
