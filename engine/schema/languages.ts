/** A language tag, such as en, de or pt-BR. */
export type Language = string;

/** Translations by their source text. */
export type Locale = Record<string, string>;

/** A language, then perhaps a script and a country, in their usual letter case. */
export const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[A-Z][a-z]{3})?(?:-[A-Z]{2}|-\d{3})?$/;

/** The language of the texts in the engine's code. */
export const ENGINE_LANGUAGE = 'zh';

/** A text that is missing in the reader's language is shown in this one, and a locale file may be keyed by it. */
export const FALLBACK_LANGUAGE = 'en';

/** The tag without its script and country: de for de-AT. */
export function baseLanguage(tag: string): Language {
  return tag.toLowerCase().split(/[^a-z]/)[0] ?? '';
}

/** The project's language for a reader who asks for `tag`. It is the default, the first, if none fits. */
export function chooseLanguage(languages: Language[], tag?: string | null): Language {
  const wanted = tag?.toLowerCase() ?? '';
  return (
    languages.find((language) => language.toLowerCase() === wanted) ??
    languages.find((language) => baseLanguage(language) === baseLanguage(wanted)) ??
    (languages[0] as Language)
  );
}

/** The language's name in itself, such as Deutsch, which its readers recognise on any screen. */
export function languageName(language: Language): string {
  return new Intl.DisplayNames([language], { type: 'language' }).of(language) ?? language;
}

/** The value of HTML's `lang`. Browsers choose between simplified and traditional glyphs by its country. */
export function htmlLanguage(language: Language): string {
  return language === 'zh' ? 'zh-CN' : language;
}
