import { fillPlaceholders } from './protocol.ts';

/**
 * A text with the values of its placeholders. They are kept apart until the reader's language is known. The source text
 * is its own key in the locale files.
 */
export interface Message {
  text: string;
  values?: MessageValues;
}
export type MessageValues = Record<string, string | number | Message | Message[]>;
export type Translate = (text: string | Message, values?: MessageValues) => string;

/** A message to translate later. The text is its key in the locale files, and may have {placeholders}. */
export function msg(text: string, values?: MessageValues): Message {
  return { text, values };
}

export function createTranslator(locale: Record<string, string> = {}): Translate {
  const translations = new Map(Object.entries(locale));
  const formatValue = (value: MessageValues[string]): string => {
    if (Array.isArray(value)) return value.map(formatValue).join(translate('、'));
    return typeof value === 'object' ? translate(value) : String(value);
  };
  const translate: Translate = (text, values) => {
    if (typeof text === 'object') return translate(text.text, text.values);
    const translated = translations.get(text) ?? text;
    if (!values) return translated;
    return fillPlaceholders(translated, (name) => formatValue(values[name] ?? `{${name}}`));
  };
  return translate;
}
