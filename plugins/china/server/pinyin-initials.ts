/**
 * Finds Chinese names by the initials of their pinyin: "cqyh" finds 重庆银行. Each letter becomes the class of the
 * characters that have such a reading. So nothing is stored that a write could miss, and a character with several
 * readings is found by each of them.
 */
import { once, range } from 'lodash-es';

/** Unicode's block of CJK Unified Ideographs. */
const [FIRST_CHARACTER, LAST_CHARACTER] = [0x4e00, 0x9fff];
/** The database takes longer to compile the pattern with each letter, and no abbreviation is longer. */
const MAX_LENGTH = 20;
/** People leave out the brackets in a name such as 华润燃气（北京）. */
const PUNCTUATION = '[ ()（）·-]*';

/** The dictionary takes a tenth of a second to load, so it waits for the first search. */
const charactersByInitial = once(async (): Promise<Map<string, string>> => {
  const { polyphonic } = await import('pinyin-pro');
  const characters = range(FIRST_CHARACTER, LAST_CHARACTER + 1).map((code) => String.fromCodePoint(code));
  const readings = polyphonic(characters.join(''), { pattern: 'first', toneType: 'none', type: 'array' });
  const byInitial = new Map<string, string>();
  characters.forEach((character, index) => {
    for (const initial of new Set(readings[index]))
      byInitial.set(initial, (byInitial.get(initial) ?? '') + character);
  });
  return byInitial;
});

/** A regular expression for the texts that these initials may stand for. Digits and characters stand for themselves. */
export async function initialsPattern(typed: string): Promise<string | undefined> {
  const text = typed.normalize('NFKC').toLowerCase().replace(/[ ']/g, '');
  if (!/[a-z]/.test(text) || !/^[a-z\d\p{Script=Han}]+$/u.test(text) || text.length > MAX_LENGTH)
    return undefined;
  const byInitial = await charactersByInitial();
  return [...text]
    .map((each) => (/[a-z]/.test(each) ? `[${each}${each.toUpperCase()}${byInitial.get(each) ?? ''}]` : each))
    .join(PUNCTUATION);
}
