/** Names and limits of the HTTP contract that the checker, the server and the browser must agree on. */

export const LIST_PARAMS = [
  'PageIndex',
  'CountPerPage',
  'SortField',
  'SortOrder',
  'isExport',
  'ExtraFields',
  'FileRow',
  'FileColumn',
  'Open',
];
export const MAX_PAGE_SIZE = 500;

/** What a role grants, beside a page's actions, to allow its export. */
export const EXPORT = 'export';

/** A sheet holds 1,048,576 rows, one of them the header. A browser builds its file in memory. */
export const EXPORT_LIMITS = { server: 1_048_575, client: 100_000, public: 10_000 };

export const UPLOAD_LIMITS = { megabytes: 20, rows: 200_000, unpackedMegabytes: 256 };

export const ENGINE_PATHS = [
  '/api/site',
  '/api/pages',
  '/api/pages/',
  '/api/forms/',
  '/api/validators/',
  '/api/import/',
  '/api/locales/',
];

export function placeholdersOf(text: string): string[] {
  return [...text.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
}
