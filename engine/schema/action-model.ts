/** The linked form of actions and lifecycles. */
import type { DocumentTemplate } from './document-model.ts';
import type { Scalar } from './json.ts';
import type { Condition, Default, Entity, Field, Path } from './model.ts';
import type { InputSpec, TransitionSpec } from './spec.generated.ts';

export interface Lifecycle {
  field: Field;
  isAlsoEditable: boolean;
  transitions: Map<string, Transition>;
}

/** A condition, with the message that the user gets when it fails. */
export interface Guard {
  when: Condition;
  otherwise?: string;
}

export interface Party extends Guard {
  /** A kind of caller or a role. */
  name: string;
  scope?: Path;
}

export interface Transition extends Pick<
  TransitionSpec,
  'title' | 'warning' | 'danger' | 'stamps' | 'prefilled' | 'leavesScope'
> {
  name: string;
  /** Matches the rows whose state the transition can start from. */
  from: Condition;
  to: Scalar;
  /** A row in one of these states keeps it, instead of moving to `to`. */
  staysIn: Scalar[];
  /** The field that holds the state. */
  field: Field;
  guard: Guard;
  parties: Party[];
  /** Fields that hold the logins of users who may not run the transition. */
  notBy: Field[];
}

/** What the smoke tests enter: a fixed value, a field of the row being changed, or a field of some other row. */
export type Example = { value: Scalar } | { field: Field; among?: { entity: Entity; where: Condition } };

export interface Input extends Pick<InputSpec, 'when' | 'dependsOn' | 'also' | 'input'> {
  field: Field;
  title: string;
  required: boolean;
  default?: Default;
}

/** An entry of a form: an input, a table, or a formula that is only shown. */
export interface FormItem extends Pick<InputSpec, 'section' | 'step'> {
  field: Field;
  title: string;
}

export interface Form {
  /** The stored fields that it asks for. */
  inputs: Input[];
  tables: LineTable[];
  /** Every entry, in display order. */
  layout: FormItem[];
}

/** An owned many in a form. Its own inputs and layout are its columns. */
export interface LineTable extends Form {
  field: Field;
  title: string;
  /** It needs at least one line. */
  required: boolean;
  /** The column that a scanned code goes to. */
  scan?: string;
  canAdd: boolean;
  canRemove: boolean;
  /** Keyed by column. */
  examples: Record<string, Example>;
}

export interface WriteAction extends Form {
  kind: 'create' | 'update' | 'remove';
  method: 'POST' | 'PUT' | 'DELETE';
  path: string;
  also: string[];
  /** Fixed parameters that distinguish it from other writes at the same path. */
  params: Record<string, string>;
  /** The page's entity, unless the action creates a row of another one. */
  entity: Entity;
  /** Maps an input's name to the column of the page's row that pre-fills it. */
  carry?: Record<string, string>;
  /** The carried inputs that the form shows as read-only. */
  locks?: string[];
  /** An input that takes several values. One row is created for each. */
  each?: Input;
  set: Record<string, Scalar | null>;
  /** Keyed by input name. */
  examples: Record<string, Example>;
  effect?: string;
  /** A field by which a request may identify its rows, instead of by id. */
  namedBy?: Field;
  transition?: Transition;
}

export type ActionBehavior =
  | WriteAction
  | { kind: 'detail' }
  | { kind: 'document'; template: DocumentTemplate }
  | { kind: 'import' }
  | { kind: 'link'; address: string };

export type Action = ActionBehavior & {
  name: string;
  title: string;
  when?: Condition;
  /** The rows on which the action is shown. This is a subset of `when`. */
  shownWhen?: Condition;
  warning?: string;
  /** The label of the button that tests the form's values without saving them. */
  trial?: string;
  /** The columns that its dialog shows. */
  shows?: string[];
  bulk: boolean | 'each';
  /** The kinds of caller and roles that may use it. */
  audience?: string[];
  danger: boolean;
  hidden?: boolean;
};
