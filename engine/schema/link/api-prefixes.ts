/** The first segments of the addresses that schemas may declare. Every other address belongs to the web app. */
import type { Documents } from '../load/documents.ts';
import type { Catalog } from '../model.ts';

/** The prefix of the engine's own calls, and of every default address. */
const DEFAULT_PREFIX = '/api';

const RESERVED_PREFIXES = ['/assets', '/healthz'];

/** In lower case, since addresses match without regard to case. */
export function prefixOfPath(path: string): string {
  return path.toLowerCase().split('/', 2).join('/');
}

export function linkApiPrefixes(documents: Documents): Catalog['apiPrefixes'] {
  const pagePrefixes = documents.names('page').map((id) => prefixOfPath(`/${id}`));
  const declared = documents.all('module').flatMap(({ spec, location }) =>
    location.at('apiPrefixes').each(spec.apiPrefixes, (options, name, at) => {
      if (!/^\/[A-Za-z][\w-]*$/.test(name)) at.fail('A prefix is a slash and one word, such as /legacy.');
      const prefix = prefixOfPath(name);
      if (prefix !== DEFAULT_PREFIX && [...RESERVED_PREFIXES, ...pagePrefixes].includes(prefix))
        at.fail(`The web app has addresses under ${name}. Use another prefix.`);
      return [prefix, options] as const;
    }),
  );
  return new Map([[DEFAULT_PREFIX, {}], ...declared]);
}
