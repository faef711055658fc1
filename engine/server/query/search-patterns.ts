import { createExtensionPoint } from '../extension-point.ts';

/**
 * Lets a picker find a text by another way of typing it, such as the initials of its syllables. The function gets what
 * was typed, and returns a PostgreSQL regular expression for the texts that it may stand for, or nothing.
 */
export const searchPatterns =
  createExtensionPoint<(typed: string) => Promise<string | undefined> | string | undefined>();
