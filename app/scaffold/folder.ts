/** Validates a scaffold's files and writes them into the schemas folder. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { merge, pickBy } from 'lodash-es';
import { isObject, type JsonObject } from '../../engine/schema/json.ts';
import { describeProblem } from '../../engine/schema/load/problem.ts';
import type { Schemas } from '../../engine/schema/link/schemas.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { loadSchemas, type SetupWithRegistry } from '../assemble.ts';
import type { Files } from './scaffold.ts';

/** Returns the schemas as they would be with these files added. Throws if they would fail `check`. */
export function loadWithFiles(setup: SetupWithRegistry, folder: string, files: Files): Schemas {
  const drafts = Object.entries(pickBy(files, isObject)).map(([place, json]) => ({
    place,
    file: join(folder, place),
    text: JSON.stringify(json),
  }));
  const schemas = loadSchemas({ ...setup, schemas: existsSync(folder) ? folder : undefined }, drafts);
  const errors = schemas.check().filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return schemas;
  throw new SetupError(
    ['Nothing was written, as `qiping check` fails:', ...errors.map(describeProblem)].join('\n'),
  );
}

export function assertFilesAbsent(folder: string, files: Files): void {
  const taken = Object.keys(files).find((place) => existsSync(join(folder, place)));
  if (taken) throw new SetupError(`${join(folder, taken)} exists, so nothing was written.`);
}

async function write(path: string, content: JsonObject | string, flag: 'w' | 'wx'): Promise<void> {
  // No other command should wait for Prettier to load.
  const { format } = await import('prettier');
  const text =
    typeof content === 'string'
      ? content
      : await format(JSON.stringify(content), { parser: 'json', printWidth: 110 });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag });
}

export async function createFiles(folder: string, files: Files): Promise<void> {
  for (const [place, content] of Object.entries(files)) {
    await write(join(folder, place), content, 'wx');
    console.log(`Created ${join(folder, place)}`);
  }
}

/** Merges entries into files, creating those that do not exist. */
export async function mergeIntoFiles(folder: string, additions: Record<string, JsonObject>): Promise<void> {
  for (const [place, addition] of Object.entries(additions)) {
    const path = join(folder, place);
    if (!existsSync(path)) {
      await createFiles(folder, { [place]: addition });
      continue;
    }
    const json = JSON.parse(new TextDecoder().decode(readFileSync(path))) as JsonObject;
    await write(path, merge(json, addition), 'w');
    console.log(`Added to ${path}`);
  }
}
