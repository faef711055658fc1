/** Rates an area, its divisions and its stations. All counts come from the rows of a report. */
import { groupBy, sumBy } from 'lodash-es';
import {
  canManageRegion,
  type Context,
  type EntityRow,
  findRows,
  msg,
  prefixOf,
  readReportCounts,
} from 'qiping/plugin';
import type { Division, Position } from '../../maps/index.ts';
import { readMapArea } from '../../maps/server/index.ts';
import { type Counts, PARTS, calculateRating, type RiskRating } from '../formula.ts';
import { FACTORS, type NamedRating, type RatedStation, type Survey } from '../protocol.ts';

const MEASURES = Object.entries(PARTS).flatMap(([name, { base }]) => [name, base]);

/** One station's counts in one division. A vehicle's cylinder may be in a different division from its station. */
interface Factors {
  divisionCode: string;
  stationId: number;
  row: EntityRow;
}

async function readFactors(context: Context): Promise<Factors[]> {
  const rows = await readReportCounts(context, FACTORS, { counts: MEASURES });
  return rows.map((row) => {
    const [divisionCode, stationId] = JSON.parse(String(row.key)) as [string, number];
    return { divisionCode, stationId, row };
  });
}

function readStations(context: Context): Promise<EntityRow[]> {
  return findRows(context, 'station', {
    fields: ['name', 'divisionCode', 'divisionName', 'longitude', 'latitude'],
    retired: 'too',
  });
}

function rateFactors(factors: Factors[]): RiskRating {
  const totals = MEASURES.map((name) => [name, sumBy(factors, ({ row }) => Number(row[name] ?? 0))]);
  return calculateRating(Object.fromEntries(totals) as Counts);
}

export const isInDivision =
  (code: string) =>
  ({ divisionCode }: { divisionCode: string }): boolean =>
    divisionCode.startsWith(prefixOf(code));

export async function rateArea(context: Context, areaCode: string): Promise<Survey> {
  const area = await readMapArea(context.db, areaCode);
  const [factors, stations] = await Promise.all([readFactors(context), readStations(context)]);
  const byStation = groupBy(factors, 'stationId');
  const isVisible = ({ code }: Division): boolean => canManageRegion(context.caller, code);
  const region = (
    { code, name }: Division,
    counted = factors.filter(isInDivision(code)),
  ): NamedRating & Division => ({
    code,
    name,
    filters: { DivisionCode: code },
    ...rateFactors(counted),
  });
  const station = ({
    id,
    name,
    divisionCode,
    divisionName,
    longitude,
    latitude,
  }: EntityRow): RatedStation => ({
    id,
    name: String(name),
    divisionCode: String(divisionCode),
    divisionName: String(divisionName ?? divisionCode),
    position: longitude === null || latitude === null ? undefined : ([longitude, latitude] as Position),
    filters: { StationId: id },
    ...rateFactors(byStation[id] ?? []),
  });
  const outsideDivisions = factors.filter(
    (each) => isInDivision(area.code)(each) && !area.divisions.some(({ code }) => isInDivision(code)(each)),
  );
  const own = { code: area.code, name: context.t(msg('{name}本级', { name: area.name })) };
  return {
    areaCode,
    whole: isVisible(area) ? region(area) : undefined,
    regions: [
      ...area.divisions.filter(isVisible).map((division) => region(division)),
      ...(outsideDivisions.length > 0 && isVisible(area) ? [region(own, outsideDivisions)] : []),
    ],
    stations: stations
      .filter(({ id }) => byStation[id])
      .map(station)
      .filter(isInDivision(areaCode)),
  };
}
