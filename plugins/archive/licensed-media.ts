/** Parses the media that a licence lists. A medium is represented as an array of its name and its other names. */
import { compact } from 'lodash-es';
import { normalizeName, splitList } from 'qiping/plugin';

export interface ListedMedium {
  /** The text as it appears in the licence. */
  entry: string;
  /** The media that the entry matches. Empty if it is not recognized. */
  media: string[][];
  /** Whether the entry equals one of a medium's names, rather than only resembling one. */
  isExact: boolean;
}

const OTHER_SEPARATORS = /[,，;；/\s和及与]+/;
/**
 * This suffix is removed before matching. Otherwise the class 液化气体 would match the name 液化气, and 氯化氢气体 would match 氢气.
 */
const GAS_SUFFIX = /气体/g;
/** A shorter part, such as 液化 or O2, also occurs in the names of unrelated media. */
const MIN_PART_LENGTH = 3;

/** 天然气 covers 压缩天然气 and 液化天然气, and 高纯氮气 covers 氮气. */
function resembles(entry: string, names: string[]): boolean {
  const [name = '', ...others] = names.map(normalizeName);
  return (
    [name, ...others.filter((other) => other.length >= MIN_PART_LENGTH)].some((each) =>
      entry.includes(each),
    ) ||
    (entry.length >= MIN_PART_LENGTH && name.includes(entry))
  );
}

export function parseLicensedMedia(list: string, known: string[][]): ListedMedium[] {
  const findByName = (entry: string): string[][] =>
    known.filter((names) => names.map(normalizeName).includes(normalizeName(entry)));
  return splitList(list)
    .flatMap((entry) => (findByName(entry).length > 0 ? entry : compact(entry.split(OTHER_SEPARATORS))))
    .map((entry) => {
      const exact = findByName(entry);
      const isExact = exact.length > 0;
      return {
        entry,
        isExact,
        media: isExact
          ? exact
          : known.filter((names) => resembles(normalizeName(entry).replace(GAS_SUFFIX, ''), names)),
      };
    });
}

/**
 * Lists every name of the licensed media, normalized. Returns undefined if the list names no known medium, and so sets
 * no limit.
 */
export function listLicensedNames(list: string | null | undefined, known: string[][]): string[] | undefined {
  const listed = parseLicensedMedia(list ?? '', known);
  return listed.some(({ media }) => media.length > 0)
    ? listed.flatMap(({ entry, media }) => [entry, ...media.flat()]).map(normalizeName)
    : undefined;
}
