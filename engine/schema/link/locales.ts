/** Builds the translations of each of the project's languages, and reports the ones that are missing. */
import { compact, filter, mapValues, pickBy, uniq } from 'lodash-es';
import { baseLanguage, FALLBACK_LANGUAGE, type Language, type Locale } from '../languages.ts';
import type { Documents } from '../load/documents.ts';
import type { Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import type { SourceLocation } from '../load/source-location.ts';
import { fillPlaceholders, placeholdersOf } from '../protocol.ts';

/** A number, a unit's symbol or, among Chinese texts, a Latin abbreviation reads the same in every language. */
function needsTranslation(text: string, writtenIn: Language): boolean {
  return baseLanguage(writtenIn) === 'zh'
    ? /\p{Script=Han}/u.test(text)
    : /\p{Letter}/u.test(fillPlaceholders(text, () => ''));
}

const isSameLanguage = (one: Language, other: Language): boolean => baseLanguage(one) === baseLanguage(other);

function lookUp(locale: Locale, text: string | undefined): string | undefined {
  return text !== undefined && Object.hasOwn(locale, text) ? locale[text] : undefined;
}

/** The locale files of one region. */
export class LocaleFiles {
  private readonly english: Locale;
  /** The language in which each text that has an English translation is written. */
  private readonly sourceLanguages = new Map<string, Language>();

  /** The first of `languages` is the one in which the project's own texts are written. */
  constructor(
    private readonly documents: Documents,
    private readonly layers: Layer[],
    private readonly languages: Language[],
  ) {
    this.english = documents.find('locale', FALLBACK_LANGUAGE)?.spec ?? {};
    // A later module may reword a text, which stays in the language of the module that brought it.
    for (const layer of filter(layers, { kind: 'locale', name: FALLBACK_LANGUAGE }).reverse()) {
      const language = this.declaredLanguage(layer) ?? this.ownLanguage;
      for (const text of Object.keys(layer.json)) this.sourceLanguages.set(text, language);
    }
  }

  /** What a reader of the language sees in place of each source text. */
  localeOf(language: Language): Locale {
    const fallback = pickBy(this.english, (_, text) => !this.isWrittenIn(text, language));
    return { ...fallback, ...this.translationsInto(language) };
  }

  check(texts: Map<string, SourceLocation>, problems: Problem[]): void {
    this.checkLanguagesAreGiven(problems);
    this.checkPlaceholders();
    if (this.languages.length > 1) this.checkTranslations(texts, problems);
  }

  private get ownLanguage(): Language {
    return this.languages[0] as Language;
  }

  private declaredLanguage(layer: Layer | undefined): Language | undefined {
    return layer?.module && this.documents.find('module', layer.module)?.spec.language;
  }

  private isWrittenIn(text: string, language: Language): boolean {
    return isSameLanguage(this.sourceLanguages.get(text) ?? this.ownLanguage, language);
  }

  /** The files of de-AT are de.json and then de-AT.json. */
  private filesOf(language: Language): Locale[] {
    return compact(
      uniq([baseLanguage(language), language]).map((name) => this.documents.find('locale', name)?.spec),
    );
  }

  /** What the language's own files say. An entry is keyed by a source text, or by the English of one. */
  private translationsInto(language: Language): Locale {
    const entries = this.filesOf(language).flatMap((file) => {
      const byEnglish = mapValues(this.english, (english, text) =>
        this.isWrittenIn(text, language) ? undefined : lookUp(file, english),
      );
      const [direct, indirect] = [
        Object.entries(file),
        Object.entries(pickBy(byEnglish)) as [string, string][],
      ];
      if (file !== this.english) return [...indirect, ...direct];
      // An English project rewords a module's text by its English. In any other, such a key is one of its own texts.
      return isSameLanguage(this.ownLanguage, FALLBACK_LANGUAGE) ? [...direct, ...indirect] : direct;
    });
    return Object.fromEntries(entries);
  }

  private checkLanguagesAreGiven(problems: Problem[]): void {
    const written = compact(this.documents.all('module').map(({ spec }) => spec.language));
    const files = this.documents.names('locale');
    for (const [index, language] of this.languages.entries()) {
      if ([...written, ...files].some((given) => given === language || given === baseLanguage(language)))
        continue;
      problems.push({
        severity: 'error',
        file: 'qiping.json',
        pointer: `/languages/${index}`,
        message: `No locale file gives "${language}". Add locales/${language}.json to the schemas; it may start as {}.`,
      });
    }
  }

  private checkPlaceholders(): void {
    for (const { name, spec, location } of this.documents.all('locale')) {
      for (const [text, translation] of Object.entries(spec)) {
        const missing = placeholdersOf(text).find((placeholder) => !translation.includes(`{${placeholder}}`));
        // Every other language falls back to English, so a fault there reaches all readers.
        const severity = name === FALLBACK_LANGUAGE ? 'error' : 'warning';
        if (missing) location.at(text).report(`The translation lacks {${missing}}. Add it.`, severity);
      }
    }
  }

  /**
   * A missing translation is only a warning, so that a new page opens at once. A module that declares its language is
   * made for many projects, and needs only English.
   */
  private checkTranslations(texts: Map<string, SourceLocation>, problems: Problem[]): void {
    const layerByFile = new Map(this.layers.map((layer) => [layer.file, layer]));
    for (const language of uniq([...this.languages, FALLBACK_LANGUAGE])) {
      const translations = this.translationsInto(language);
      for (const [text, location] of texts) {
        if (lookUp(translations, text) !== undefined) continue;
        const declared = this.declaredLanguage(layerByFile.get(location.position.file));
        const writtenIn = declared ?? this.ownLanguage;
        const isWanted = declared ? language === FALLBACK_LANGUAGE : this.languages.includes(language);
        if (isWanted && !isSameLanguage(writtenIn, language) && needsTranslation(text, writtenIn))
          problems.push({
            severity: 'warning',
            ...location.position,
            message: `"${text}" has no translation. Add it to locales/${language}.json.`,
          });
      }
    }
  }
}
