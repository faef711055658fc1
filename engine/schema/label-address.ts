/**
 * A QR label contains a URL, so a scanner types that URL into an input that expects a code. These helpers extract the
 * code.
 */
import { attempt, escapeRegExp, trimEnd } from 'lodash-es';
import type { Scalar } from './json.ts';

/** The longest address that a scanned field takes. */
export const MAX_ADDRESS_LENGTH = 2000;

const PLACEHOLDERS: Record<string, string> = { '{code}': '([^/?#&]+)', '{number}': '\\d+' };

/**
 * Builds the source of a regular expression whose first group is the code. A template that is only a path matches any
 * host.
 */
export function labelPattern(template: string, settings: Record<string, Scalar> = {}): string {
  const address = template.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    placeholder in PLACEHOLDERS ? placeholder : trimEnd(String(settings[name] ?? ''), '/'),
  );
  const origin = address.startsWith('/') ? '(?:https?://[^/?#]+)?' : '(?:https?://)?';
  const parts = address.replace(/^https?:\/\//i, '').split(/(\{\w+\})/);
  return `^${origin}${parts.map((part) => PLACEHOLDERS[part] ?? escapeRegExp(part)).join('')}/?(?:[?#&].*)?$`;
}

/**
 * Extracts the code from a URL that matches one of the patterns. Returns undefined for any other text, including
 * another site's URL.
 */
export function codeInAddress(text: string, patterns: string[]): string | undefined {
  if (!text.includes('/')) return undefined;
  for (const pattern of patterns) {
    const encoded = new RegExp(pattern, 'i').exec(text)?.[1];
    const decoded = encoded && attempt(decodeURIComponent, encoded);
    if (typeof decoded === 'string') return decoded;
  }
  return undefined;
}
