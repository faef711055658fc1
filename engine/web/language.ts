/** The reader's language and the project's time zone. The server writes the project's settings into index.html. */
import { chooseLanguage, type Language, type Locale } from '../schema/languages.ts';
import { type Translate, createTranslator } from '../schema/messages.ts';
import { type LocaleSettings, LOCALE_SETTINGS_ID } from '../schema/protocol.ts';
import { setRegionDigits } from '../schema/region-code.ts';
import { setTextOrder } from '../schema/text-order.ts';
import { setTimeZone } from '../schema/time-zone.ts';

const KEY = 'language';

const settings = JSON.parse(document.getElementById(LOCALE_SETTINGS_ID)?.textContent ?? '') as LocaleSettings;
setTimeZone(settings.timeZone);
setTextOrder(settings.textOrder);
setRegionDigits(settings.regionDigits);

export const language: Language = chooseLanguage(
  settings.languages.map(({ tag }) => tag),
  localStorage.getItem(KEY),
);

export const otherLanguages = settings.languages.filter(({ tag }) => tag !== language);

let translate = createTranslator(settings.languages.find(({ tag }) => tag === language)?.startupTexts);

export const t: Translate = (text, values) => translate(text, values);

export function setLocale(locale: Locale): void {
  translate = createTranslator(locale);
}

/** A list keeps its state in the URL, so the reload loses nothing. */
export function switchLanguage(tag: Language): void {
  localStorage.setItem(KEY, tag);
  location.reload();
}
