/** Parses the media that a licence lists. A medium is represented as an array of its name and its other names. */
import { compact } from 'lodash-es';
import { fold } from '../../engine/schema/field-types/field-type.ts';
import { splitList } from '../../engine/schema/field-types/text.ts';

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
const SHORTEST_PART = 3;

/** 天然气 covers 压缩天然气 and 液化天然气, and 高纯氮气 covers 氮气. */
function resembles(entry: string, names: string[]): boolean {
  const [name = '', ...others] = names.map(fold);
  return (
    [name, ...others.filter((other) => other.length >= SHORTEST_PART)].some((each) => entry.includes(each)) ||
    (entry.length >= SHORTEST_PART && name.includes(entry))
  );
}

export function readLicensedMedia(list: string, known: string[][]): ListedMedium[] {
  const namedBy = (entry: string): string[][] =>
    known.filter((names) => names.map(fold).includes(fold(entry)));
  return splitList(list)
    .flatMap((entry) => (namedBy(entry).length > 0 ? entry : compact(entry.split(OTHER_SEPARATORS))))
    .map((entry) => {
      const exact = namedBy(entry);
      const isExact = exact.length > 0;
      return {
        entry,
        isExact,
        media: isExact
          ? exact
          : known.filter((names) => resembles(fold(entry).replace(GAS_SUFFIX, ''), names)),
      };
    });
}

/**
 * Lists every name of the licensed media, normalized. Returns undefined if the list names no known medium, and so sets
 * no limit.
 */
export function licensedNames(list: string | null | undefined, known: string[][]): string[] | undefined {
  const listed = readLicensedMedia(list ?? '', known);
  return listed.some(({ media }) => media.length > 0)
    ? listed.flatMap(({ entry, media }) => [entry, ...media.flat()]).map(fold)
    : undefined;
}
