/** Validates the media on a station's licence, for cylinders or for vessels. */
import { compact, map } from 'lodash-es';
import {
  changesAny,
  type EntityRow,
  joinList,
  msg,
  queryRows,
  type SaveRule,
  type Sql,
  sql,
} from 'qiping/plugin';
import { parseLicensedMedia } from '../licensed-media.ts';

export type Medium = Pick<EntityRow<'medium'>, 'id' | 'mediumName' | 'otherNames' | 'byPressure'>;

export const MEDIA_SQL = `select id, medium_name as "mediumName", other_names as "otherNames", by_pressure as "byPressure" from medium`;

export function listMediumNames({ mediumName, otherNames }: Medium): string[] {
  return compact([mediumName, ...(otherNames?.split(/[,，]/) ?? [])]);
}

export async function loadMediumNames(db: Sql): Promise<string[][]> {
  return (await queryRows<Medium>(db, sql.raw(MEDIA_SQL))).map(listMediumNames);
}

/** Stores each medium under its standard name. A misspelt one is rejected, since it would stop the station's scales. */
export const licensedMediaRule: SaveRule = async (drafts, { db }) => {
  const changed = drafts.filter((draft) => draft.values.medium && changesAny(draft, 'medium'));
  if (changed.length === 0) return;
  const known = await loadMediumNames(db);
  for (const { values, problems, warnings } of changed) {
    const listed = parseLicensedMedia(String(values.medium), known);
    for (const { entry, media } of listed.filter(({ isExact }) => !isExact)) {
      const names = joinList(map(media, ([name = '']) => name));
      if (names) warnings.push({ field: 'medium', message: msg('“{entry}”视为{names}', { entry, names }) });
      else
        problems.push({
          field: 'medium',
          message: msg('“{entry}”不是已登记的充装介质，请从列表中选择', { entry }),
        });
    }
    values.medium =
      joinList(listed.map(({ entry, media, isExact }) => (isExact && media[0]?.[0]) || entry)) || null;
  }
};
