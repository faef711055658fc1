import { expect, onTestFinished, test } from 'vitest';
import { applyLocale, defaultLocaleOf, validateLanguages, validateTimeZone } from '../../app/locale.ts';
import { modulesOf } from '../../app/project.ts';
import { getTimeZone, setTimeZone } from '../../engine/schema/time-zone.ts';

const modules = (...names) => modulesOf({ project: { modules: names } });

test.each(['UTC', 'Europe/Berlin', 'Asia/Kolkata', 'America/Argentina/Buenos_Aires', 'Etc/GMT+5'])(
  '%s is a time zone',
  (name) => expect(validateTimeZone(name)).toBeUndefined(),
);

test.each([
  ['Europe/Berlinn', 'such as Europe/Berlin.'],
  ['CET', 'is an abbreviation'],
  ['+01:00', 'Unknown time zone'],
  ["Europe/Berlin'", 'Unknown time zone'],
  ['', 'Unknown time zone'],
])('"%s" is no time zone', (name, advice) => expect(validateTimeZone(name)).toContain(advice));

test.each([
  [['de', 'pt-BR', 'zh-Hant-TW', 'es-419'], undefined],
  [[], 'List at least one language, such as "en".'],
  [['German'], '"German" is not a language tag. Write it as en, de or pt-BR.'],
  [['de', 'en', 'de'], '"de" is listed twice. Remove one.'],
])('the languages %j have the problem %s', (languages, problem) => {
  expect(validateLanguages(languages)).toBe(problem);
});

test("a project's defaults come from its modules", () => {
  expect(defaultLocaleOf(modules('core'))).toEqual({ timeZone: 'UTC', languages: ['en'] });
  expect(defaultLocaleOf(modules('china'))).toEqual({ timeZone: 'Asia/Shanghai', languages: ['zh', 'en'] });
});

test('a module that declares a time zone fixes its offset, and refuses any other zone', () => {
  const previous = getTimeZone();
  onTestFinished(() => setTimeZone(previous));
  applyLocale('Asia/Shanghai', modules('core'));
  expect(getTimeZone()).toEqual({ name: 'Asia/Shanghai' });
  applyLocale('Asia/Shanghai', modules('china'));
  expect(getTimeZone()).toEqual({ name: 'Asia/Shanghai', fixedOffset: '+08:00' });
  expect(() => applyLocale('Europe/Berlin', modules('china'))).toThrow('works only in Asia/Shanghai');
});
