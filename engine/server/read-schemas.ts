import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { sortBy } from 'lodash-es';
import type { SchemaFile } from '../schema/load/layers.ts';

interface SchemaFolder {
  /** The name of the module. */
  name: string;
  folder: string;
}

export function readSchemaFile({ name, folder }: SchemaFolder, place: string): SchemaFile {
  const path = join(folder, place);
  const relativePath = relative('.', path);
  return {
    module: name,
    place,
    file: relativePath.startsWith('..') ? path : relativePath,
    text: new TextDecoder().decode(readFileSync(path)),
  };
}

/** The JSON files of these modules, sorted by place. Files of the same place keep the order of their modules. */
export function readSchemaFiles(modules: SchemaFolder[]): SchemaFile[] {
  const files = modules.flatMap((module) =>
    readdirSync(module.folder, { recursive: true, encoding: 'utf8' })
      .map((name) => name.replaceAll(sep, '/'))
      .filter((place) => /\.json$/i.test(place) && !/^meta\/|(^|\/)\./.test(place))
      .map((place) => readSchemaFile(module, place)),
  );
  return sortBy(files, 'place');
}
