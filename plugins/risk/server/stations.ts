/** The data of the risk map's page: the list of stations, and everything that the map draws. */
import { map, orderBy } from 'lodash-es';
import { isDivision, notADivision } from '../../../engine/schema/division.ts';
import { named } from '../../../engine/schema/fields.ts';
import { type Call, expectGranted } from '../../../engine/server/http/call.ts';
import { openList, pagingOf } from '../../../engine/server/http/rows-reply.ts';
import { sortOf } from '../../../engine/server/query/list-query.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { mapAreaOf } from '../../maps/protocol.ts';
import { RISK_PAGE, type RiskReply } from '../protocol.ts';
import { securityJsCodeOf } from './base-map.ts';
import { isIn, survey } from './survey.ts';

export async function answerRiskMap(call: Call): Promise<RiskReply> {
  const { catalog, params } = call;
  const page = named(catalog.pages, RISK_PAGE);
  expectGranted(call, page);
  const list = openList(call, page.list, ['PageIndex', 'CountPerPage', 'SortField', 'SortOrder']);
  const [{ field, order }, { index, size }] = [sortOf(list, params), pagingOf(call, page.pageSize)];
  const levels = map(list.entity.fields.get('level')?.options, ({ value }) => String(value));
  const [level, text = ''] = [params.choice('Level', levels), params.one('Name')?.toLowerCase()];
  const asked = params.one('DivisionCode');
  if (asked && !isDivision(asked)) throw new Refusal('badRequest', notADivision(asked));

  const code = asked ?? String(catalog.region.code);
  const surveyed = await survey(call, mapAreaOf(code));
  const stations = surveyed.stations
    .filter(isIn(code))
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
    survey: { ...surveyed, stations, securityJsCode: securityJsCodeOf(call) },
  };
}
