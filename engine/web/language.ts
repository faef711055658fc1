import { type Language, type Translate, createTranslator } from '../schema/messages.ts';

const KEY = 'language';

export const language: Language = localStorage.getItem(KEY) === 'en' ? 'en' : 'zh';

let translate = createTranslator();

export const t: Translate = (text, values) => translate(text, values);

export function setLocale(locale: Record<string, string>): void {
  translate = createTranslator(locale);
}

/** A list keeps its state in the URL, so the reload loses nothing. */
export function switchLanguage(): void {
  localStorage.setItem(KEY, language === 'en' ? 'zh' : 'en');
  location.reload();
}
