import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { SchemaFile } from '../schema/load/layers.ts';

/** Reads the JSON files of folders that are laid out like schemas/. Later folders override earlier ones. */
export function readSchemaFiles(folders: string[]): SchemaFile[] {
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => name.replaceAll(sep, '/'))
      .filter((place) => /\.json$/i.test(place) && !/^meta\/|(^|\/)\./.test(place))
      .sort()
      .map((place) => {
        const path = join(folder, place);
        const near = relative('.', path);
        return {
          place,
          file: near.startsWith('..') ? path : near,
          text: new TextDecoder().decode(readFileSync(path)),
        };
      }),
  );
}
