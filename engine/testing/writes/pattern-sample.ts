/** Writes a short text that matches a pattern, so that a field with one needs no `example`. */
import { compilePattern } from '../../schema/pattern.ts';

const GROUP_START = /\((?:\?[a-z]*:|\?P?<\w+>)?/;
const CHARACTER = /\[(?:\\.|[^\]])*\]|\\[pPu]\{[^}]*\}|\\u....|\\x..|\\.|./;
const REPEAT = /(?:[*+?]|\{\d+,?\d*\})\??/;
const TOKENS = new RegExp([GROUP_START, REPEAT, CHARACTER].map(({ source }) => source).join('|'), 'gsu');
const ONLY_REPEAT = new RegExp(`^${REPEAT.source}$`);

const ALPHABET = '1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_./@ ';

function characterFor(token: string, variant: number): string {
  const pattern = compilePattern(token);
  // A literal, or a class of rare characters, has a match among its own characters.
  const own = token.replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const matches = [...ALPHABET, ...own].filter((character) => pattern.testExact(character));
  return matches[variant % matches.length] ?? '';
}

function leastCount(repeat: string): number {
  return repeat.startsWith('{') ? parseInt(repeat.slice(1), 10) : Number(repeat.startsWith('+'));
}

/** Consumes the tokens up to the end of the current group, and returns a match of its first alternative. */
function readGroup(tokens: string[], variant: number): string {
  const alternatives: string[] = [];
  let pieces: string[] = [];
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      alternatives.push(pieces.join(''));
      pieces = [];
    } else if (ONLY_REPEAT.test(token)) pieces.push((pieces.pop() ?? '').repeat(leastCount(token)));
    else pieces.push(token.startsWith('(') ? readGroup(tokens, variant) : characterFor(token, variant));
  }
  return alternatives[0] ?? pieces.join('');
}

/** Different variants mostly give different texts, which a unique field needs. */
export function sampleOf(pattern: string, variant: number): string {
  return readGroup(pattern.match(TOKENS) ?? [], variant);
}
