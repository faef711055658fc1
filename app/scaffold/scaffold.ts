/** The types and helpers that all generators of `qiping new` share. */
import type { JsonObject } from '../../engine/schema/json.ts';
import { suggest } from '../../engine/schema/load/problem.ts';
import type { Catalog } from '../../engine/schema/model.ts';
import type { Schemas } from '../../engine/schema/link/schemas.ts';
import type { Module } from '../../engine/server/modules.ts';
import { SetupError } from '../../engine/server/errors.ts';

/** Files by their path in the schemas folder. The value is a schema, or the text of another kind of file. */
export type Files = Record<string, JsonObject | string>;

export interface ScaffoldRequest {
  value: (option: string) => string | undefined;
  flag: (option: string) => boolean;
  name: string;
  /** The positional arguments after the name. */
  args: string[];
  modules: Module[];
  schemas: Schemas;
  /** The catalog of --region, or the base catalog. */
  catalog: Catalog;
  /** Returns the schemas as they would be with these files added. */
  withFiles: (files: Files) => Schemas;
}

export interface Scaffold {
  files: Files;
  /** The id of the page that the files declare. */
  page?: string;
  /** The name of the migration that the files need. */
  migration?: string;
  /** Commands to suggest next, if the files declare no page. */
  next?: string[];
}

export interface Generator {
  usage: string;
  values: string[];
  flags?: string[];
  takesArgs?: boolean;
  generate(request: ScaffoldRequest): Scaffold;
}

/** The titles that a generator writes by itself. They are in English, unless the project's first language is Chinese. */
export function textsFor({ languages }: Catalog): Record<'general' | 'count', string> {
  return languages[0] === 'zh'
    ? { general: '基本信息', count: '条数' }
    : { general: 'General', count: 'Count' };
}

export function lookUp<T>(things: Map<string, T>, name: string, what: string): T {
  const thing = things.get(name);
  if (thing === undefined) throw new SetupError(`Unknown ${what} "${name}". ${suggest(name, things.keys())}`);
  return thing;
}

export function commaList(text: string | undefined): string[] | undefined {
  return text?.split(/[\s,，]+/).filter(Boolean);
}

export function inRegion(region: string | undefined, place: string): string {
  return region ? `regions/${region}/${place}` : place;
}
