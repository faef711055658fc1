/** Parses a schema file, and reports the position and the likely fix of its first syntax error. */
import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { isObject, type JsonObject } from '../json.ts';
import { pointerTo, type Problem } from './problem.ts';

const SCHEMA_LIMITS = { characters: 1_000_000, depth: 32 };

type SyntaxProblem = Pick<Problem, 'pointer' | 'message'>;

const FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'Put a key in double quotes here, or remove the comma before it.',
  ValueExpected: 'Put a value here, or remove the comma before it.',
  ColonExpected: 'Put a colon after the key.',
  CommaExpected: 'Put a comma before it.',
  CloseBraceExpected: 'Close the object with }.',
  CloseBracketExpected: 'Close the list with ].',
  EndOfFileExpected: 'The object has ended already. Remove the rest, or a } before it.',
  InvalidCommentToken: 'JSON has no comments. Remove it.',
  UnexpectedEndOfString: 'Close the text with " on the same line.',
  InvalidEscapeCharacter: 'Write a backslash as \\\\.',
  InvalidCharacter: 'Take the tab or other control character out of the text.',
};

/** Characters that an input method, a word processor or a web page substitutes for JSON's punctuation. */
const LOOKALIKE = /[，：“”｛｝［］【】\u3000\u00a0]/;

/** An object with one of these keys cannot be safely copied or converted to a string. */
const RESERVED = ['__proto__', 'toString', 'valueOf'];

function fixFor(code: ParseErrorCode, token: string): string {
  const name = printParseErrorCode(code);
  const [lookalike] = (name === 'InvalidSymbol' && LOOKALIKE.exec(token)) || [];
  if (lookalike) return `"${lookalike}" only looks like JSON's punctuation. Type it again in English.`;
  return FIXES[name] ?? `${token.slice(0, 20)} is no JSON value. A text goes in double quotes.`;
}

function formatPosition(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Thrown to stop the parser at the first error. It would otherwise follow any depth until the stack overflows. */
class JsonSyntaxError extends Error {
  constructor(
    message: string,
    readonly pointer = '',
  ) {
    super(message);
  }
}

function assertValidJson(text: string): void {
  if (text.length > SCHEMA_LIMITS.characters)
    throw new JsonSyntaxError(`A schema has at most ${SCHEMA_LIMITS.characters} characters.`);
  const garbled = text.search(/[\uFFFD\0]/);
  if (garbled >= 0)
    throw new JsonSyntaxError(`Not UTF-8 at ${formatPosition(text, garbled)}. Save the file as UTF-8.`);

  const open: Set<string>[] = [];
  const enter = (offset: number): void => {
    if (open.push(new Set()) > SCHEMA_LIMITS.depth)
      throw new JsonSyntaxError(
        `Nested more than ${SCHEMA_LIMITS.depth} deep at ${formatPosition(text, offset)}.`,
      );
  };
  const leave = (): void => void open.pop();
  const assertStorable = (value: unknown, offset: number): void => {
    if (String(value).includes('\0'))
      throw new JsonSyntaxError(
        `The database cannot hold the \\u0000 in the text at ${formatPosition(text, offset)}.`,
      );
  };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, offset, _length, _line, _column, pathOf) {
        const fail = (message: string): never => {
          throw new JsonSyntaxError(message, pointerTo([...pathOf().map(String), key]));
        };
        if (RESERVED.includes(key)) fail(`"${key}" has a meaning in JavaScript. Name it otherwise.`);
        assertStorable(key, offset);
        // JSON.parse would keep the second and say nothing.
        if (open.at(-1)?.has(key))
          fail(
            `"${key}" stands twice, again at ${formatPosition(text, offset)}, and the first would be lost. Join them.`,
          );
        open.at(-1)?.add(key);
      },
      onLiteralValue: assertStorable,
      onError(code, offset, length) {
        const fix = fixFor(code, text.slice(offset, offset + length));
        throw new JsonSyntaxError(`Not JSON at ${formatPosition(text, offset)}. ${fix}`);
      },
    },
    { disallowComments: true },
  );
}

export function parseJson(text: string): { json: JsonObject } | SyntaxProblem {
  try {
    assertValidJson(text);
  } catch (error) {
    if (error instanceof JsonSyntaxError) return { pointer: error.pointer, message: error.message };
    throw error;
  }
  const json: unknown = JSON.parse(text);
  return isObject(json) ? { json } : { pointer: '', message: 'The file must hold one JSON object.' };
}
