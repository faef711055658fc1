import { fillPlaceholders } from './protocol.ts';

/**
 * A text with the values of its placeholders. They are kept apart until the reader's language is known. The source text
 * is its own key in the locale files.
 */
export interface Phrase {
  text: string;
  values?: PhraseValues;
}
export type PhraseValues = Record<string, string | number | Phrase | Phrase[]>;
export type Translate = (text: string | Phrase, values?: PhraseValues) => string;
export type Language = 'zh' | 'en';

export function phrase(text: string, values?: PhraseValues): Phrase {
  return { text, values };
}

export function translator(locale: Record<string, string> = {}): Translate {
  const translations = new Map(Object.entries(locale));
  const spell = (value: PhraseValues[string]): string => {
    if (Array.isArray(value)) return value.map(spell).join(translate('、'));
    return typeof value === 'object' ? translate(value) : String(value);
  };
  const translate: Translate = (text, values) => {
    if (typeof text === 'object') return translate(text.text, text.values);
    const translated = translations.get(text) ?? text;
    if (!values) return translated;
    return fillPlaceholders(translated, (name) => spell(values[name] ?? `{${name}}`));
  };
  return translate;
}
