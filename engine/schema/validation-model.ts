/** The linked form of `validate` rules and of defaults. */
import type { Scalar } from './json.ts';
import type { Condition, Field, Operand } from './model.ts';
import type { TextTemplate } from './text-template.ts';

export interface ValidationRule {
  name: string;
  when: Condition;
  require: Condition;
  /** Matches the rows that meet `when` and for which `require` is false. */
  brokenWhen: Condition;
  /** The input at which the message is shown. */
  field: Field;
  /** Its placeholders are stored fields of the row. */
  message: TextTemplate;
  severity: 'error' | 'warning';
  /** The rule stands for its field's `requiredWhen`. */
  isRequiredWhen?: true;
  /** The rule reads a many, so it can be judged only once all the rows of a write are stored. */
  isDeferred: boolean;
}

export interface CallerDefault {
  caller: 'account' | 'login' | 'name' | 'organisation';
  /** For a ref to an organisation: the kinds of caller whose organisations are rows of its entity. */
  kinds?: string[];
}

export type Default = Scalar | { date: Operand } | CallerDefault;
