/** Loads the texts of antd and Day.js in a language that is not bundled. Each language is a file of its own. */
import type { Locale } from 'antd/es/locale/index.js';
import english from 'antd/es/locale/en_US';
import { mapKeys } from 'lodash-es';
import type { Language } from '../../schema/languages.ts';

const byName = <T>(files: Record<string, T>): Record<string, T> =>
  mapKeys(files, (_, path) => path.replace(/^.*\/|\.js$/g, ''));

const ANTD = byName(
  import.meta.glob<Locale>('../../../node_modules/antd/es/locale/*_*.js', { import: 'default' }),
);
const DAYJS = byName(import.meta.glob('../../../node_modules/dayjs/locale/*.js'));

/** A language that antd does not have gets its English texts. */
export async function loadLibraryLocales(tag: Language): Promise<Locale> {
  const { language, region = '' } = new Intl.Locale(tag).maximize();
  const load =
    ANTD[`${language}_${region}`] ??
    Object.entries(ANTD).find(([name]) => name.startsWith(`${language}_`))?.[1];
  if (!load) return english;
  const locale = await load();
  // The date picker takes the names of months and weekdays from Day.js, under one of these names.
  await Promise.all([DAYJS[locale.locale.toLowerCase()]?.(), DAYJS[language]?.()]);
  return locale;
}
