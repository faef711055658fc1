/**
 * The `pattern` of a field or a parameter. RE2 matches it in time proportional to the text, where JavaScript's own
 * engine can take years. For the same reason it is kept out of a form's JSON Schema, whose validator uses that engine.
 */
import { memoize } from 'lodash-es';
import { RE2JS } from 're2js';

/** Throws an RE2JSException for a pattern that is malformed, or that needs backtracking. */
export const compilePattern = memoize((pattern: string): RE2JS =>
  RE2JS.compile(RE2JS.translateRegExp(pattern)),
);

/** As in JSON Schema, a pattern may match any part of the text unless it is anchored. */
export function matchesPattern(text: string, pattern: string | undefined): boolean {
  return pattern === undefined || compilePattern(pattern).test(text);
}
