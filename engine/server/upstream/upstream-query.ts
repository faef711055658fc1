/**
 * Builds the query for the back end from the page's own parameters, validated and spelled as the page declares them.
 */
import { map, toLower } from 'lodash-es';
import { acceptsManyValues } from '../../schema/fields.ts';
import type { List } from '../../schema/model.ts';
import type { RequestContext } from '../request-context.ts';
import { operandsOf, sortOf } from '../query/list-query.ts';
import { isJavaApi } from './reply.ts';
import type { UpstreamQuery } from './upstream.ts';

/** `list` has been narrowed to what the caller may see. */
export function buildUpstreamQuery({ params, runtime }: RequestContext, list: List): UpstreamQuery {
  const { address, filters, entity } = list;
  const withCommas = isJavaApi(address.path) ? map(runtime.upstream?.commaLists, toLower) : [];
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
