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
