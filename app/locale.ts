/** Validates a project's time zone and languages, and sets the time zone and the text order of this process. */
import { sql } from 'kysely';
import { attempt, compact, isError, map } from 'lodash-es';
import { firstDuplicate } from '../engine/schema/first-duplicate.ts';
import { closestName } from '../engine/schema/load/problem.ts';
import { LANGUAGE_TAG } from '../engine/schema/languages.ts';
import { DEFAULT_TEXT_ORDER, setTextOrder } from '../engine/schema/text-order.ts';
import { atTimeZoneSql, getTimeZone, setTimeZone } from '../engine/schema/time-zone.ts';
import type { Sql } from '../engine/server/database/database.ts';
import { SetupError } from '../engine/server/errors.ts';
import type { Module } from '../engine/server/modules.ts';

/** The name that this runtime's Intl uses for the zone, which may be an older one. Undefined if there is no such zone. */
function canonicalName(timeZone: string): string | undefined {
  const format = attempt(() => new Intl.DateTimeFormat('en', { timeZone }));
  return isError(format) ? undefined : format.resolvedOptions().timeZone;
}

/** Returns what is wrong with the name and how to mend it, or undefined if it is valid. */
export function validateTimeZone(name: string): string | undefined {
  const canonical = /^[A-Za-z][\w+/-]*$/.test(name) ? canonicalName(name) : undefined;
  if (!canonical) {
    const example = closestName(name, Intl.supportedValuesOf('timeZone')) ?? 'Europe/Berlin';
    return `Unknown time zone "${name}". Give an IANA name, such as ${example}.`;
  }
  // PostgreSQL reads a name such as CET as a fixed offset, while Intl gives it summer time.
  if (name.includes('/') || canonical === 'UTC') return undefined;
  return `"${name}" is an abbreviation. Name the zone by its city, such as ${canonical.includes('/') ? canonical : 'Europe/Berlin'}.`;
}

/** Returns what is wrong with the list and how to mend it, or undefined. `check` looks for the locale files. */
export function validateLanguages(languages: string[]): string | undefined {
  if (languages.length === 0) return 'List at least one language, such as "en".';
  const invalid = languages.find((language) => !LANGUAGE_TAG.test(language));
  if (invalid !== undefined) return `"${invalid}" is not a language tag. Write it as en, de or pt-BR.`;
  const repeated = firstDuplicate(languages);
  return repeated && `"${repeated}" is listed twice. Remove one.`;
}

/** A module whose tables depend on a time zone declares it, and the project must then be in that zone. */
function applyTimeZone(name: string, modules: Module[]): void {
  const problem = validateTimeZone(name);
  if (problem) throw new SetupError(problem);
  const canonical = canonicalName(name);
  const declaring = modules.filter(({ timeZone }) => timeZone);
  const other = declaring.find(({ timeZone }) => canonicalName(timeZone?.name ?? '') !== canonical);
  if (other)
    throw new SetupError(
      `The module ${other.name} works only in ${other.timeZone?.name}, not in ${name}. Change "timeZone" in qiping.json.`,
    );
  setTimeZone(declaring[0]?.timeZone ?? { name: canonical === 'UTC' ? canonical : name });
}

/** Call this before the plugins are imported and the schemas are linked, since both compute dates. */
export function applyLocale(timeZone: string, modules: Module[]): void {
  applyTimeZone(timeZone, modules);
  setTextOrder(compact(map(modules, 'textOrder')).at(-1) ?? DEFAULT_TEXT_ORDER);
}

/** What a project gets if its qiping.json does not say: the last module's choice, or else UTC and English. */
export function defaultLocaleOf(modules: Module[]): { timeZone: string; languages: string[] } {
  return {
    timeZone: compact(map(modules, 'timeZone')).at(-1)?.name ?? 'UTC',
    languages: compact(map(modules, 'defaultLanguages')).at(-1) ?? ['en'],
  };
}

const INVALID_PARAMETER_VALUE = '22023';

/** The database has its own list of zones, which may lack a new name or an old one. Every report would then fail. */
export async function assertDatabaseHasTimeZone(db: Sql): Promise<void> {
  await sql`select now() ${sql.raw(atTimeZoneSql())}`.execute(db).catch((error: { code?: string }) => {
    if (error.code !== INVALID_PARAMETER_VALUE) throw error;
    throw new SetupError(
      `The database does not know the time zone ${getTimeZone().name}. Give "timeZone" in qiping.json the zone's name from pg_timezone_names.`,
    );
  });
}
