/** Rates an area, its divisions and its stations. All counts come from the rows of a report. */
import { groupBy, sumBy } from 'lodash-es';
import { narrow, reaches } from '../../../engine/schema/access.ts';
import { prefixOf } from '../../../engine/schema/division.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Row } from '../../../engine/schema/json.ts';
import { ALWAYS, type Report } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { ListReply } from '../../../engine/schema/view/views.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { Params } from '../../../engine/server/query/params.ts';
import { selectAll } from '../../../engine/server/query/query.ts';
import { readRows } from '../../../engine/server/query/read.ts';
import { countIn } from '../../../engine/server/report/named-count.ts';
import { readReport } from '../../../engine/server/report/read-report.ts';
import { reportQuery } from '../../../engine/server/report/report-query.ts';
import type { Division, Position } from '../../maps/protocol.ts';
import { areaOf } from '../../maps/server/areas.ts';
import { type Counts, PARTS, rate, type Rating } from '../formula.ts';
import { FACTORS, type Rated, type RatedStation, type Survey } from '../protocol.ts';

const MEASURES = Object.entries(PARTS).flatMap(([name, { base }]) => [name, base]);
const EVERY_ROW = { index: 1, size: 1e9 };

/** One station's counts in one division. A vehicle's cylinder may be in a different division from its station. */
interface Factors {
  divisionCode: string;
  stationId: number;
  row: Row;
}

async function readFactors(context: Context): Promise<Factors[]> {
  const page = named(context.catalog.pages, FACTORS);
  const select = Object.fromEntries(MEASURES.map((name) => [name, countIn(page, name).tally.field]));
  const query = reportQuery(page.report as Report, narrow(page.list, context.caller), new Params({}));
  const reply = (await readReport(context, { ...query, select }, EVERY_ROW)) as ListReply;
  return reply.list.map((row) => {
    const [divisionCode, stationId] = JSON.parse(String(row.key)) as [string, number];
    return { divisionCode, stationId, row };
  });
}

function readStations(context: Context): Promise<Row[]> {
  const entity = named(context.catalog.entities, 'station');
  const fields = ['name', 'divisionCode', 'divisionName', 'longitude', 'latitude'].map((name) =>
    named(entity.fields, name),
  );
  return readRows(context, { entity, where: ALWAYS, select: selectAll(fields) });
}

function ratingOf(factors: Factors[]): Rating {
  const totals = MEASURES.map((name) => [name, sumBy(factors, ({ row }) => Number(row[name] ?? 0))]);
  return rate(Object.fromEntries(totals) as Counts);
}

export const isIn =
  (code: string) =>
  ({ divisionCode }: { divisionCode: string }): boolean =>
    divisionCode.startsWith(prefixOf(code));

export async function survey(context: Context, areaCode: string): Promise<Survey> {
  const area = await areaOf(context.db, areaCode);
  const [factors, stations] = await Promise.all([readFactors(context), readStations(context)]);
  const byStation = groupBy(factors, 'stationId');
  const isSeen = ({ code }: Division): boolean => reaches(context.caller, code);
  const region = ({ code, name }: Division, counted = factors.filter(isIn(code))): Rated & Division => ({
    code,
    name,
    filters: { DivisionCode: code },
    ...ratingOf(counted),
  });
  const station = ({ id, name, divisionCode, divisionName, longitude, latitude }: Row): RatedStation => ({
    id,
    name: String(name),
    divisionCode: String(divisionCode),
    divisionName: String(divisionName ?? divisionCode),
    position: longitude === null || latitude === null ? undefined : ([longitude, latitude] as Position),
    filters: { StationId: id },
    ...ratingOf(byStation[id] ?? []),
  });
  const unplaced = factors.filter(
    (each) => isIn(area.code)(each) && !area.divisions.some(({ code }) => isIn(code)(each)),
  );
  const own = { code: area.code, name: context.t(phrase('{name}本级', { name: area.name })) };
  return {
    areaCode,
    whole: isSeen(area) ? region(area) : undefined,
    regions: [
      ...area.divisions.filter(isSeen).map((division) => region(division)),
      ...(unplaced.length > 0 && isSeen(area) ? [region(own, unplaced)] : []),
    ],
    stations: stations
      .filter(({ id }) => byStation[id])
      .map(station)
      .filter(isIn(areaCode)),
  };
}
