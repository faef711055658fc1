/**
 * Reads everything that the filling rules need in one statement. It ignores the caller's scope, because a station must
 * learn that another station's cylinder is unsafe. Only verdicts and the archive's public fields leave the server.
 */
import { type EntityRow } from 'qiping/plugin';
import { APPROVAL, CONDEMNED, type Spec } from '../../archive/index.ts';
import { MEDIA_SQL, type Medium, SPECS_SQL } from '../../archive/server/index.ts';
import type { FillingLimit, Lock, LockChange, LockRule } from '../controls.ts';
import type { Check, PassedInspection } from '../failed-check.ts';
import type { SequenceFilling } from '../sequence.ts';
import type { ArchivedCylinder, Verdict } from '../verdicts.ts';
import { CHINA_OFFSET } from '../../china/index.ts';

/** `until` is when this state was replaced, in milliseconds. It is null for the current state. */
export interface PastState {
  until: number | null;
}

/** The period in which a white list entry was valid. */
export interface ValidityPeriod {
  since: number;
  until: number;
}

export interface StationFacts extends Pick<
  EntityRow<'station'>,
  'id' | 'divisionCode' | 'stationType' | 'licenceExpiry'
> {
  media: string | null;
  pastLicences: (PastState & { expiry: string | null; media: string | null })[];
  /** The other members of its unions, each with the period in which both were members. */
  unionMembers: (PastState & { id: number; since: number })[];
  limits: FillingLimit[];
  rules: LockRule[];
}

export interface StoredFilling
  extends
    SequenceFilling,
    Pick<
      EntityRow<'filling'>,
      | 'id'
      | 'state'
      | 'isTopUp'
      | 'dayCount'
      | 'previousWeight'
      | 'previousEndWeight'
      | 'fillingWeight'
      | 'endWeight'
    > {
  /** `barcode` is the cylinder's current barcode, and `tag` is the one in the record. */
  barcode: string;
  tag: string;
  clearedVerdicts: Verdict[] | null;
  previousBegin: number | null;
}

/** Selects one cylinder's records in a time range. */
export interface BarcodeRange {
  barcode: string;
  since: number;
  until: number;
}

export type CylinderState = PastState &
  Omit<ArchivedCylinder, 'mediumNames' | 'byPressure'> & {
    barcode: string;
    isApproved: boolean;
    mediumId: number;
    passes: (ValidityPeriod & { divisionCode: string })[] | null;
  };

export interface FactRows {
  stations: StationFacts[];
  cylinders: CylinderState[];
  pastCylinders: CylinderState[];
  media: Medium[];
  specs: Spec[];
  fillings: StoredFilling[];
  checks: (Check & { barcode: string })[];
  inspections: (PassedInspection & { barcode: string })[];
  exemptions: (ValidityPeriod & { barcode: string; verdict: Verdict })[];
  locks: Lock[];
  lockChanges: (LockChange & { stationId: number })[];
}

const ms = (column: string): string => `date_part('epoch', ${column}) * 1000`;
const instant = (column: string): string => `to_timestamp(${column} / 1000)`;
/**
 * The subquery is materialized because Citus would otherwise build the JSON on its workers and silently lose the column
 * names.
 */
const jsonArrayOf = (rows: string): string =>
  `(with found as materialized (${rows}) select coalesce(json_agg(found), '[]') from found)`;

const APPLIES_TO_STATION = `
  (placed.station_id = station.id or placed.station_id is null and placed.division_code in (
    station.division_code, left(station.division_code, 4) || '00', left(station.division_code, 2) || '0000'))`;

const stations = `
  select id, division_code as "divisionCode", station_type as "stationType", licence_expiry as "licenceExpiry", medium as media,
    ${jsonArrayOf(`select ${ms('until')} as until, licence_expiry as expiry, medium as media from station_past where station_id = station.id order by until, id`)} as "pastLicences",
    ${jsonArrayOf(`
      select member.station_id as id, ${ms('greatest(own.join_time, member.join_time)')} as since, ${ms('least(own.leave_time, member.leave_time)')} as until
      from union_member own join union_member member using (union_name) where own.station_id = station.id`)} as "unionMembers",
    ${jsonArrayOf(`
      select division_code as "divisionCode", station_id as "stationId", category, times_a_day as "timesADay"
      from filling_limit placed where ${APPLIES_TO_STATION}`)} as limits,
    ${jsonArrayOf(`
      select division_code as "divisionCode", station_id as "stationId", verdict, response
      from lock_rule placed where ${APPLIES_TO_STATION}`)} as rules
  from requested_station join station using (id)`;

/** An entry is valid from its approval to the end of its last day, unless it was ended sooner. */
const VALIDITY_COLUMNS = `${ms('entry.audit_time')} as since, ${ms(`least(entry.end_time, (entry.expiry + 1)::timestamp at time zone interval '${CHINA_OFFSET}')`)} as until`;
const ONCE_APPROVED = `entry.state in (${APPROVAL.approved}, ${APPROVAL.cancelled})`;

const ARCHIVE_COLUMNS = `
  approval_status = 3 as "isApproved", state.station_id as "stationId", state.division_code as "divisionCode", state.category,
  state.cylinder_status as status, state.black_list as "isBlacklisted", to_char(state.next_inspection_date, 'YYYY-MM') as "nextInspectionDate",
  to_char(state.scrap_date, 'YYYY-MM') as "scrapDate", state.spec, state.medium_id as "mediumId", state.self_weight as tare,
  state.fill_limit as "fillLimit", state.nominal_working_pressure as "workingPressure", state.plate_num as "plateNum",
  state.issued_no as "issuedNo", case when state.plate_num is not null and state.issued_no is null then ${jsonArrayOf(`
    select entry.division_code as "divisionCode", ${VALIDITY_COLUMNS} from vehicle_pass entry
    where entry.plate_num = state.plate_num and ${ONCE_APPROVED}`)} end as passes`;

const cylinders = `
  select state.id, state.barcode, null as until, ${ARCHIVE_COLUMNS} from requested join cylinder state on upper(state.barcode) = requested.barcode order by state.id`;

/**
 * Each requested barcode together with the cylinder's former barcodes, since replacing a tag does not change the
 * cylinder.
 */
const tags = `
  select barcode, barcode as tag, since, until from requested
  union select requested.barcode, upper(past.barcode), since, requested.until
  from requested join cylinder on upper(cylinder.barcode) = requested.barcode join cylinder_past past on cylinder_id = cylinder.id`;

/**
 * The cylinder's states that were replaced after the range began, oldest first. A replaced barcode has no current
 * state.
 */
const pastCylinders = `
  select cylinder_id as id, state.barcode, ${ms('state.until')} as until, ${ARCHIVE_COLUMNS}
  from tags join cylinder_past state on upper(state.barcode) = tag
  where state.until > ${instant('tags.since')} order by state.until, state.id`;

const exemptions = `
  select cylinder_barcode as barcode, verdict, ${VALIDITY_COLUMNS}
  from tags join exemption entry on upper(cylinder_barcode) = tag where ${ONCE_APPROVED}`;

const fillings = `
  select filling.id, barcode, cylinder_barcode as tag, station_id as "stationId", filling_guid as guid, ${ms('begin_time')} as begin, ${ms('end_time')} as end,
    daily_limit as "dailyLimit", verdicts, cleared_verdicts as "clearedVerdicts", state, is_top_up as "isTopUp", day_count as "dayCount", ${ms('previous_time')} as "previousBegin",
    previous_weight as "previousWeight", previous_end_weight as "previousEndWeight", filling_weight as "fillingWeight", end_weight as "endWeight",
    is_voided_by_station as "isVoidedByStation"
  from tags join filling on upper(cylinder_barcode) = tag and begin_time >= ${instant('since')} and begin_time < ${instant('until')}
  where state <> 'voided' or is_voided_by_station`;

/** The few cylinders that have ever failed a check, each with its last failure before the range. */
const failures = `
  select barcode, max(time) filter (where time < ${instant('since')}) as last_time
  from tags join filling_check on upper(cylinder_barcode) = tag where not passed and state <> 'voided' group by barcode`;

/** The checks in the range. If a check failed before the range, all checks since that failure. */
const checks = `
  select barcode, station_id as "stationId", ${ms('time')} as time, ${ms('insert_time')} as received, stage, passed, case when source = 'desk' then id end as "deskOrder"
  from tags left join failures using (barcode)
  join filling_check on upper(cylinder_barcode) = tag and time >= coalesce(last_time, ${instant('since')}) and time < ${instant('until')}
  where state <> 'voided'`;

const inspections = `
  select failures.barcode, ${ms('coalesce(approver_time, operation_time)')} as since,
    ${ms(`least(operation_time, (inspection_day + 1)::timestamp at time zone interval '${CHINA_OFFSET}')`)} as "madeBy"
  from failures join cylinder on upper(cylinder.barcode) = failures.barcode join inspection on cylinder_id = cylinder.id
  where inspection.state = 'effective' and result <> ${CONDEMNED}`;

const locks = `
  select device_number as "deviceNumber", state = 'locked' as "isLocked", reason, ${ms('time')} as time,
    case when kind in ('scale', 'dispenser', 'manifold') then ${ms('record_time')} end as since
  from requested_station join device_lock on station_id = requested_station.id left join device on device.id = device_id
  order by device_id nulls first`;

const lockChanges = `
  select station_id as "stationId", device_number as "deviceNumber", event = 'locked' as "isLocked", ${ms('time')} as time
  from requested_station join lock_event on station_id = requested_station.id where event in ('locked', 'open') order by time, lock_event.id`;

const LISTS = {
  stations,
  cylinders,
  pastCylinders,
  media: MEDIA_SQL,
  specs: SPECS_SQL,
  fillings,
  checks,
  inspections,
  exemptions,
  locks,
  lockChanges,
};

const BY_TAG: (keyof FactRows)[] = ['pastCylinders', 'exemptions', 'fillings', 'checks'];

/**
 * The statement's parameters are the barcodes in upper case, the starts and the ends of their ranges, and the station
 * ids. With `isSingle` each is one value, and otherwise an array. `inspections` can be requested only together with
 * `checks`.
 */
export function buildFactsSql(wanted: (keyof FactRows)[], isSingle: boolean): string {
  const [barcode, since, until, id] = ['text', 'float8', 'float8', 'bigint'].map((type, index) =>
    isSingle ? `$${index + 1}::${type}` : `unnest($${index + 1}::${type}[])`,
  );
  return `
    with requested (barcode, since, until) as not materialized (select ${barcode}, ${since}, ${until}),
      requested_station (id) as not materialized (select ${id})
      ${wanted.some((name) => BY_TAG.includes(name)) ? `, tags as materialized (${tags})` : ''}
      ${wanted.includes('checks') ? `, failures as materialized (${failures})` : ''}
    select ${wanted.map((name) => `${jsonArrayOf(LISTS[name])} as "${name}"`).join(', ')}`;
}
