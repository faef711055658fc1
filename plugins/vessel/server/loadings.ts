/** A loading is judged by the rules of a filling, against the vessel as it was when the loading began. */
import { compact, filter, groupBy, isEqual, keyBy, map, min, reject, round } from 'lodash-es';
import {
  acquireAdvisoryLock,
  applyUpdates,
  type Context,
  type Effect,
  type EntityRow,
  type FieldProblem,
  findStoredRows,
  isValidDraft,
  msg,
  queryRows,
  type SaveRule,
  sql,
  switchEntity,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import { listLicensedNames } from '../../archive/index.ts';
import {
  type ArchivedCylinder,
  hasImpossibleWeights,
  judgeSingleFilling,
  type Readings,
  sortVerdicts,
} from '../../filling/index.ts';
import {
  type PastState,
  recordTimeOf,
  rejectVoidedRecords,
  validateRecordTimes,
  validateWeights,
  warnOfVerdicts,
} from '../../filling/server/index.ts';
import { loadMediumNames } from '../../archive/server/index.ts';
import { loadCheckVerdicts } from './check-verdicts.ts';
import { findVessels } from './vessels.ts';

interface VesselState
  extends
    PastState,
    Pick<
      ArchivedCylinder,
      | 'id'
      | 'status'
      | 'nextInspectionDate'
      | 'scrapDate'
      | 'tare'
      | 'fillLimit'
      | 'workingPressure'
      | 'byPressure'
      | 'mediumNames'
    > {}

/** Reads each vessel's states, oldest first. Like a permit, it ignores the caller's scope. */
function readVesselStates({ db }: Context, ids: number[]): Promise<VesselState[]> {
  const columns = sql`status, next_annual_date, next_periodic_date, scrap_date, self_weight, fill_limit, working_pressure, medium_id`;
  return queryRows(
    db,
    sql`
    select state.id, date_part('epoch', until) * 1000 as until, status,
      to_char(least(next_annual_date, next_periodic_date), 'YYYY-MM') as "nextInspectionDate",
      to_char(scrap_date, 'YYYY-MM') as "scrapDate", self_weight as tare, fill_limit as "fillLimit",
      working_pressure as "workingPressure", by_pressure as "byPressure",
      medium_name || regexp_split_to_array(coalesce(other_names, ''), '[,，]') as "mediumNames"
    from (
      select vessel_id as id, id as position, until, ${columns} from vessel_past
      union all select id, null, null, ${columns} from vessel) state
    join medium on medium.id = medium_id
    where state.id = any (${ids}::bigint[]) order by until, position`,
  );
}

/**
 * The media that any of the station's valid licences allows. Undefined if it has no licence, or one that lists no
 * media.
 */
function listLicensedMedia(licences: EntityRow<'vesselLicence'>[], known: string[][]): string[] | undefined {
  const lists = licences.map(({ medium }) => listLicensedNames(medium, known));
  return lists.length > 0 && lists.every(Boolean) ? compact(lists).flat() : undefined;
}

function judgeLoading(
  values: Values,
  states: VesselState[],
  licences: EntityRow<'vesselLicence'>[],
  known: string[][],
): Values {
  const [stationId, day] = [Number(values.stationId), String(values.beginTime).slice(0, 10)];
  const state = states.find(({ until }) => until === null || until > recordTimeOf(values));
  const cylinder = state && {
    ...state,
    stationId,
    divisionCode: '',
    category: 0,
    isBlacklisted: false,
    spec: null,
    plateNum: null,
  };
  const valid = filter(licences, { stationId }).filter(
    ({ signDate, expiry }) => signDate <= day && day <= expiry,
  );
  const { verdicts, excessWeight, netWeight } = judgeSingleFilling(
    {
      day,
      cylinder,
      mayFillFor: [stationId],
      licenceExpiry: null,
      licensedMedia: listLicensedMedia(valid, known),
    },
    values,
  );
  const { beginWeight, endWeight } = values as Readings;
  return {
    verdicts: sortVerdicts({
      ...keyBy(verdicts),
      licenceExpired: valid.length === 0,
      badReading: hasImpossibleWeights(state?.tare, values),
    }),
    excessWeight,
    fillLimit: state?.fillLimit,
    fillingWeight:
      values.fillingWeight || (beginWeight && endWeight ? round(endWeight - beginWeight, 3) : netWeight),
  };
}

function validateReadings({
  beginWeight,
  endWeight,
  fillingWeight,
  fillingPressure,
}: Readings): FieldProblem | undefined {
  if (!endWeight && !fillingWeight && !fillingPressure)
    return { field: 'endWeight', message: msg('充后重量、充装量和充装压力至少要有一项') };
  return endWeight && Number(beginWeight) > endWeight
    ? { field: 'endWeight', message: msg('不能小于 {limit}', { limit: Number(beginWeight) }) }
    : undefined;
}

/** Without this lock, a check and a loading that arrive together could miss each other. */
const acquireLoadingLock = ({ db }: Context): Promise<void> => acquireAdvisoryLock(db, 'vessel_filling');

export const loadingRule: SaveRule = async (drafts, context) => {
  const created = reject(drafts, 'before');
  if (created.length === 0) return;
  const loadings = map(created, 'values');
  const vessels = await findVessels(context, loadings);
  const states = groupBy(await readVesselStates(context, map([...vessels.values()], 'id')), 'id');
  const licences = await findStoredRows(
    withoutScope(context, "a loading is judged by its station's licence"),
    'vesselLicence',
    'stationId',
    map(loadings, 'stationId'),
  );
  const known = await loadMediumNames(context.db);
  for (const values of loadings) values.vesselId = vessels.get(values.vesselCode)?.id;
  const withCheckVerdicts = await loadCheckVerdicts(context, loadings);
  for (const draft of created) {
    const { values, problems } = draft;
    const problem = validateRecordTimes(values, ['beginTime'], context.now) ?? validateReadings(values);
    Object.assign(values, judgeLoading(values, states[Number(values.vesselId)] ?? [], licences, known));
    values.verdicts = withCheckVerdicts(values);
    problems.push(...compact([problem ?? validateWeights(values)]));
    warnOfVerdicts(context, draft);
  }
  await rejectVoidedRecords(
    context,
    ['endWeight', 'fillingWeight', 'fillingPressure'],
    created.filter(isValidDraft),
  );
};

export const vesselCheckRule: SaveRule = async (drafts, context) => {
  const vessels = await findVessels(context, map(drafts, 'values'));
  for (const { values, problems } of drafts) {
    values.vesselId = vessels.get(values.vesselCode)?.id;
    problems.push(...compact([validateRecordTimes(values, ['time'], context.now)]));
  }
  await rejectVoidedRecords(context, ['passed'], drafts);
};

/** A check that arrives late, or is voided, corrects the loadings after it. */
export const correctLoadings: Effect = async (checks, context) => {
  await acquireLoadingLock(context);
  const since = min(checks.map(recordTimeOf)) ?? Infinity;
  const loadings = (
    await findStoredRows(
      withoutScope(context, "every station's loadings of the vessel count"),
      'vesselFilling',
      'vesselCode',
      map(checks, 'vesselCode'),
    )
  ).filter((loading) => recordTimeOf(loading) >= since);
  const withCheckVerdicts = await loadCheckVerdicts(context, loadings);
  await applyUpdates(
    switchEntity(context, 'vesselFilling', '按检查记录更正判定'),
    loadings.flatMap((loading) => {
      const verdicts = withCheckVerdicts(loading);
      return isEqual(verdicts, loading.verdicts) ? [] : { id: loading.id, verdicts };
    }),
  );
};
