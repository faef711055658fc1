import type { Scalar } from './json.ts';

export type UrlParams = Record<string, Scalar | Scalar[] | null | undefined>;

/**
 * Appends query parameters to a URL that may already have some. Empty values are skipped, and an array repeats the
 * parameter.
 */
export function withParams(url: string, params: UrlParams): string {
  const pairs = Object.entries(params).flatMap(([name, value]) =>
    [value ?? ''].flat().map((each) => [name, String(each)]),
  );
  const query = new URLSearchParams(pairs.filter(([, value]) => value !== '')).toString();
  return query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url;
}
