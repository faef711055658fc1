/**
 * What the rules need to know, read in one statement. These look-ups go past the caller's scope: a station must
 * learn that another's cylinder is unsafe. Only verdicts and the archive's public fields leave the server.
 */
import { sql } from 'kysely';
import { compact, find, map, min } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { type Fragment, rowsOf, type Sql } from '../../../engine/server/database/database.ts';
import type { FillingLimit, Lock, LockRule } from '../controls.ts';
import type { Clearance, Link } from '../sequence.ts';
import type { Archived, Circumstances } from '../verdicts.ts';

/** A state that held until then; null for the present one. Times are in milliseconds. */
interface Past {
  until: number | null;
}

export interface StationFacts {
  id: number;
  divisionCode: string;
  stationType: number;
  licenceExpiry: string | null;
  pastLicences: (Past & { expiry: string | null })[];
  /** The other members of its unions, each for as long as both were in. */
  allies: (Past & { id: number; since: number })[];
  limits: FillingLimit[];
  rules: LockRule[];
}

export interface StoredLink extends Link {
  id: number;
  barcode: string;
  state: string;
  isTopUp: boolean;
  dayCount: number | null;
  previousBegin: number | null;
  previousWeight: number | null;
  previousEndWeight: number | null;
  fillingWeight: number | null;
  endWeight: number | null;
}

/** A cylinder's records in a stretch of time. */
export interface Stretch {
  barcode: string;
  since: number;
  until: number;
}

const ms = (column: string): Fragment => sql.raw(`date_part('epoch', ${column}) * 1000`);
const instant = (column: string): Fragment => sql.raw(`to_timestamp(${column} / 1000)`);
const listOf = (rows: Fragment): Fragment =>
  sql`(select coalesce(json_agg(found), '[]') from (${rows}) found)`;

const PLACED_HERE = sql`
  (placed.station_id = station.id or placed.station_id is null and placed.division_code in (
    station.division_code, left(station.division_code, 4) || '00', left(station.division_code, 2) || '0000'))`;

const stations = (ids: number[]): Fragment => sql`
  select id, division_code as "divisionCode", station_type as "stationType", licence_expiry as "licenceExpiry",
    ${listOf(sql`select ${ms('until')} as until, licence_expiry as expiry from station_past where station_id = station.id order by until, id`)} as "pastLicences",
    ${listOf(sql`
      select ally.station_id as id, ${ms('greatest(own.join_time, ally.join_time)')} as since, ${ms('least(own.leave_time, ally.leave_time)')} as until
      from union_member own join union_member ally using (union_name) where own.station_id = station.id`)} as allies,
    ${listOf(sql`
      select division_code as "divisionCode", station_id as "stationId", category, times_a_day as "timesADay"
      from filling_limit placed where ${PLACED_HERE}`)} as limits,
    ${listOf(sql`
      select division_code as "divisionCode", station_id as "stationId", verdict, response
      from lock_rule placed where ${PLACED_HERE}`)} as rules
  from station where id in (${sql.join(ids)})`;

const ARCHIVED = sql`
  approval_status = 3 as "isApproved", state.station_id as "stationId", state.division_code as "divisionCode", state.category,
  state.cylinder_status as status, state.black_list as "isBlacklisted", to_char(state.next_inspection_date, 'YYYY-MM') as "nextInspectionDate",
  to_char(state.scrap_date, 'YYYY-MM') as "scrapDate", state.spec, state.medium_id as "mediumId", state.self_weight as tare,
  state.fill_limit as "fillLimit", state.nominal_working_pressure as "workingPressure", state.plate_num as "plateNum"`;

const cylinders = sql`
  select state.id, state.barcode, null as until, ${ARCHIVED} from asked join cylinder state using (barcode)`;

/** The states that have been replaced since a stretch began, oldest first. */
const pastCylinders = sql`
  select cylinder.id, barcode, ${ms('state.until')} as until, ${ARCHIVED}
  from asked join (select id, barcode from cylinder) cylinder using (barcode) join cylinder_past state on cylinder_id = cylinder.id
  where state.until > ${instant('asked.since')} order by state.until, state.id`;

const links = sql`
  select filling.id, barcode, station_id as "stationId", filling_guid as guid, ${ms('begin_time')} as begin, ${ms('end_time')} as end,
    daily_limit as "dailyLimit", verdicts, state, is_top_up as "isTopUp", day_count as "dayCount", ${ms('previous_time')} as "previousBegin",
    previous_weight as "previousWeight", previous_end_weight as "previousEndWeight", filling_weight as "fillingWeight", end_weight as "endWeight"
  from asked join filling on cylinder_barcode = barcode and begin_time >= ${instant('since')} and begin_time < ${instant('until')}
  where state <> 'voided'`;

const clearances = sql`
  select barcode, station_id as "stationId", ${ms('time')} as time
  from asked join filling_check on cylinder_barcode = barcode and time >= ${instant('since')} and time < ${instant('until')}
  where stage = 'before' and passed`;

const media = sql`select id, medium_name as name, other_names as "otherNames", by_pressure as "byPressure" from medium`;

export const locksOf = (stationId: number): Fragment => sql`
  select device_number as "deviceNumber", state = 'locked' as "isLocked", reason
  from device_lock left join device on device.id = device_id where device_lock.station_id = ${stationId}
  order by device_id nulls first`;

type CylinderState = Past &
  Omit<Archived, 'mediumNames' | 'byPressure'> & { barcode: string; isApproved: boolean; mediumId: number };

interface Found {
  stations: StationFacts[];
  cylinders: CylinderState[];
  pastCylinders: CylinderState[];
  media: { id: number; name: string; otherNames: string | null; byPressure: boolean }[];
  links: StoredLink[];
  clearances: (Clearance & { barcode: string })[];
  locks: Lock[];
}

function byBarcode<T extends { barcode: string }>(rows: T[] = []): (barcode: string) => T[] {
  const groups = new Map<string, T[]>();
  for (const row of rows) groups.get(row.barcode)?.push(row) ?? groups.set(row.barcode, [row]);
  return (barcode) => groups.get(barcode) ?? [];
}

export class Facts {
  readonly linksOf: (barcode: string) => StoredLink[];
  readonly clearancesOf: (barcode: string) => Clearance[];
  readonly locks: Lock[];
  private readonly statesOf: (barcode: string) => CylinderState[];
  private readonly media: Map<number, Pick<Archived, 'mediumNames' | 'byPressure'>>;

  private constructor(private readonly found: Partial<Found>) {
    this.linksOf = byBarcode(found.links);
    this.clearancesOf = byBarcode(found.clearances);
    this.statesOf = byBarcode([...(found.pastCylinders ?? []), ...(found.cylinders ?? [])]);
    this.locks = found.locks ?? [];
    this.media = new Map(
      found.media?.map(({ id, name, otherNames, byPressure }) => [
        id,
        { mediumNames: [name, ...(otherNames?.split(/[,，]/) ?? [])], byPressure },
      ]),
    );
  }

  static async read(
    db: Sql,
    wanted: (keyof Found)[],
    stretches: Stretch[],
    stationIds: number[] = [],
  ): Promise<Facts> {
    const all = {
      stations: stations(stationIds),
      cylinders,
      pastCylinders,
      media,
      links,
      clearances,
      locks: locksOf(stationIds[0] ?? 0),
    };

    const [found = {}] = await rowsOf<Partial<Found>>(
      db,
      sql`
      with asked (barcode, since, until) as not materialized (
        select * from unnest(${map(stretches, 'barcode')}::text[], ${map(stretches, 'since')}::float8[], ${map(stretches, 'until')}::float8[]))
      select ${sql.join(wanted.map((name) => sql`${listOf(all[name])} as ${sql.id(name)}`))}`,
    );
    return new Facts(found);
  }

  station(id: number): StationFacts {
    return find(this.found.stations, { id }) as StationFacts;
  }

  /** Before its first entry, a cylinder is as in that entry: that is the oldest state there is. */
  cylinderAt(barcode: string, time: number): Archived | undefined {
    const state = this.statesOf(barcode).find(({ until }) => until === null || until > time);
    const medium = state?.isApproved ? this.media.get(state.mediumId) : undefined;
    return state && medium && { ...state, ...medium };
  }

  circumstancesOf(stationId: number, barcode: string, time: number): Circumstances {
    const { allies, licenceExpiry, pastLicences } = this.station(stationId);
    const holds = ({ until }: Past): boolean => until === null || until > time;
    return {
      day: dayOf(new Date(time)),
      cylinder: this.cylinderAt(barcode, time),
      mayFillFor: [
        stationId,
        ...map(
          allies.filter((ally) => ally.since <= time && holds(ally)),
          'id',
        ),
      ],
      // A renewal does not cover the lapse before it, and a date that was put back was wrong all along.
      licenceExpiry: min(compact([licenceExpiry, pastLicences.find(holds)?.expiry])) ?? null,
    };
  }
}
