import type { Field } from './model.ts';

/** A text with {field} placeholders, such as a notice. It is only ever filled in: nothing in it is evaluated. */
export interface TextTemplate {
  /** The source text, which is its key in the locale files. */
  text: string;
  /** One for each placeholder, and named like it. */
  fields: Field[];
}
