/** The data of the risk map's page: the list of stations, and everything that the map draws. */
import { map, orderBy } from 'lodash-es';
import { getOrThrow, parseListRequest, type RequestContext, RequestError } from 'qiping/plugin';
import { isDivision, notADivision } from '../../china/index.ts';
import { mapAreaOf } from '../../maps/index.ts';
import { RISK_PAGE, type RiskReply } from '../protocol.ts';
import { getSecurityJsCode } from './base-map.ts';
import { isInDivision, rateArea } from './rate-area.ts';

export async function handleRiskMap(context: RequestContext): Promise<RiskReply> {
  const { catalog, params } = context;
  const page = getOrThrow(catalog.pages, RISK_PAGE);
  const { sort, paging } = parseListRequest(context, page);
  const [{ field, order }, { index, size }] = [sort, paging];
  const levels = map(page.list.entity.fields.get('level')?.options, ({ value }) => String(value));
  const [level, text = ''] = [params.choice('Level', levels), params.one('Name')?.toLowerCase()];
  const requested = params.one('DivisionCode');
  if (requested && !isDivision(requested)) throw new RequestError('badRequest', notADivision(requested));

  const code = requested ?? String(catalog.region.code);
  const rated = await rateArea(context, mapAreaOf(code));
  const stations = rated.stations
    .filter(isInDivision(code))
    .filter(
      (station) => station.name.toLowerCase().includes(text) && station.level === (level ?? station.level),
    );
  const rows = stations.map(({ id, name, divisionName, divisionCode, score, points, ...rated }) => ({
    id,
    name,
    divisionName,
    divisionCode,
    level: rated.level,
    score,
    ...points,
  }));
  return {
    totalCount: rows.length,
    list: orderBy(rows, [field.name, 'id'], [order, 'asc']).slice((index - 1) * size, index * size),
    survey: { ...rated, stations, securityJsCode: getSecurityJsCode(context) },
  };
}
