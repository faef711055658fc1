import { escape } from 'lodash-es';

export class Markup {
  constructor(readonly text: string) {}
}

type Content = Markup | string | number | undefined | Content[];

/** What XML cannot hold even when it is escaped. */
const UNWRITABLE = /[^\t\n\r\P{Cc}]|[\p{Surrogate}\ufffe\uffff]/gu;

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(textOf).join('');
  return escape(String(content ?? '')).replace(UNWRITABLE, '\ufffd');
}

/** A template tag for HTML or XML. It escapes every value, except those that this tag has produced. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(textOf)));
}
