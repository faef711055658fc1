import { RE2JSException } from 're2js';
import type { SourceLocation } from '../load/source-location.ts';
import type { Field } from '../model.ts';
import { compilePattern, matchesPattern } from '../pattern.ts';
import type { FieldSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

/** A match takes at most this many steps for each character of the text. */
export const MAX_PATTERN_SIZE = 2000;

export function checkPattern(pattern: string, location: SourceLocation): void {
  try {
    if (compilePattern(pattern).programSize() > MAX_PATTERN_SIZE)
      location.fail('The pattern is too large. Use smaller counts, and limit the length with "maxLength".');
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    location.fail(
      `The pattern cannot be used (${error.message}). Write it without lookarounds and backreferences, which can take unbounded time.`,
    );
  }
}

export function checkFieldPattern(
  linker: Linker,
  { type, origin }: Field,
  spec: FieldSpec,
  location: SourceLocation,
): void {
  const { pattern, patternMessage } = spec;
  linker.text(patternMessage, location.at('patternMessage'));
  if (pattern === undefined) {
    if (patternMessage) location.at('patternMessage').fail('There is no "pattern" to explain. Add one.');
    return;
  }
  if ((type !== 'text' && type !== 'code') || origin.kind !== 'column')
    location.at('pattern').fail('Only a stored text or code has a pattern.');
  checkPattern(pattern, location.at('pattern'));
  for (const key of ['default', 'example'] as const) {
    const value = spec[key];
    if (typeof value === 'string' && !matchesPattern(value, pattern))
      location.at(key).fail(`"${value}" does not match the field's pattern.`);
  }
}
