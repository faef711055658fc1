/**
 * Builds the query for the back end from the page's own parameters, validated and spelled as the page declares them.
 */
import { map, toLower } from 'lodash-es';
import { acceptsManyValues } from '../../schema/fields.ts';
import { prefixOfPath } from '../../schema/link/api-prefixes.ts';
import type { Catalog, List } from '../../schema/model.ts';
import type { ApiPrefixSpec } from '../../schema/spec.generated.ts';
import type { RequestContext } from '../request-context.ts';
import { operandsOf, sortOf } from '../query/list-query.ts';
import type { UpstreamQuery } from './upstream.ts';

/** How the back end is called under the prefix of the list's address. */
export function upstreamOptionsOf({ apiPrefixes }: Catalog, { address }: List): ApiPrefixSpec {
  return apiPrefixes.get(prefixOfPath(address.path)) ?? {};
}

/** `list` has been narrowed to what the caller may see. */
export function buildUpstreamQuery({ params, catalog }: RequestContext, list: List): UpstreamQuery {
  const { address, filters, entity } = list;
  const withCommas = map(upstreamOptionsOf(catalog, list).commaLists, toLower);
  const query: UpstreamQuery = { ...address.params };
  for (const filter of filters) {
    for (const name of filter.params) {
      const values = operandsOf(filter, name, params);
      if (values[0] === undefined) continue;
      if (withCommas.includes(toLower(name))) query[name] = values.join(',');
      else query[name] = acceptsManyValues(filter) ? values : values[0];
    }
  }
  const { field, order } = sortOf(list, params);
  return field === entity.id && !params.one('SortField')
    ? query
    : { ...query, SortField: field.name, SortOrder: order };
}
