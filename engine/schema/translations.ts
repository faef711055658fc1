import { memoize, uniq } from 'lodash-es';
import { chooseLanguage, type Language } from './languages.ts';
import { createTranslator, type Translate } from './messages.ts';
import type { Catalog } from './model.ts';

const cachedTranslator = Object.assign(memoize(createTranslator), { cache: new WeakMap() });

/** Translates into the project's language that is nearest to `language`, by default into its first. */
export function translatorFor({ languages, locales }: Catalog, language?: Language): Translate {
  return cachedTranslator(locales[chooseLanguage(languages, language)]);
}

/** The text as it is written and in each of the project's languages. A file may have been exported in any of them. */
export function inEveryLanguage(catalog: Catalog, text: string): string[] {
  return uniq([text, ...catalog.languages.map((language) => translatorFor(catalog, language)(text))]);
}

/** The source texts whose translation passes a test. It lets a reader search stored texts by the words that they see. */
export function sourceTextsOf(
  { locales }: Catalog,
  t: Translate,
  isWanted: (translation: string) => boolean,
): string[] {
  const texts = uniq(Object.values(locales).flatMap((locale) => Object.keys(locale)));
  return texts.filter((text) => t(text) !== text && isWanted(t(text)));
}

/**
 * What a `translated` column stores for a text of the schemas or the code. A project with several languages keeps the
 * source text, so that each reader gets their own. A project with one stores that language, which its tables then read in.
 */
export function toStoredText(catalog: Catalog, text: string): string {
  return catalog.languages.length > 1 ? text : translatorFor(catalog)(text);
}
