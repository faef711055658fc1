/** A loading is judged by the rules of a filling, against the vessel as it was when the loading began. */
import { sql } from 'kysely';
import { compact, filter, groupBy, isEqual, keyBy, map, min, reject, round } from 'lodash-es';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf, takeTurn } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { isSound, type Remark } from '../../../engine/server/write/draft.ts';
import { revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { licensedNames } from '../../filling/licensed-media.ts';
import { isImpossible } from '../../filling/readings.ts';
import type { Past } from '../../filling/server/facts-sql.ts';
import { licensedMediaRule, loadMediumNames } from '../../filling/server/licensed-media-rule.ts';
import { timeOf } from '../../filling/server/reaches.ts';
import { faultInTimes, faultInWeights, refuseVoided, warnOfVerdicts } from '../../filling/server/records.ts';
import { type Archived, inOrder, judgeAlone, type Readings } from '../../filling/verdicts.ts';
import { termRule } from '../../registration/server/terms.ts';
import { checkVerdictsFor } from './check-verdicts.ts';
import { vesselsOf } from './vessels.ts';

interface VesselState
  extends
    Past,
    Pick<
      Archived,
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
function statesOf({ db }: Context, ids: number[]): Promise<VesselState[]> {
  const columns = sql`status, next_annual_date, next_periodic_date, scrap_date, self_weight, fill_limit, working_pressure, medium_id`;
  return rowsOf(
    db,
    sql`
    select state.id, date_part('epoch', until) * 1000 as until, status,
      to_char(least(next_annual_date, next_periodic_date), 'YYYY-MM') as "nextInspectionDate",
      to_char(scrap_date, 'YYYY-MM') as "scrapDate", self_weight as tare, fill_limit as "fillLimit",
      working_pressure as "workingPressure", by_pressure as "byPressure",
      medium_name || regexp_split_to_array(coalesce(other_names, ''), '[,，]') as "mediumNames"
    from (
      select vessel_id as id, id as place, until, ${columns} from vessel_past
      union all select id, null, null, ${columns} from vessel) state
    join medium on medium.id = medium_id
    where state.id = any (${ids}::bigint[]) order by until, place`,
  );
}

/**
 * The media that any of the station's valid licences allows. Undefined if it has no licence, or one that lists no
 * media.
 */
function mediaOf(licences: Row[], known: string[][]): string[] | undefined {
  const lists = licences.map(({ medium }) => licensedNames(medium as string | null, known));
  return lists.length > 0 && lists.every(Boolean) ? compact(lists).flat() : undefined;
}

function judge(values: Values, states: VesselState[], licences: Row[], known: string[][]): Values {
  const [stationId, day] = [Number(values.stationId), String(values.beginTime).slice(0, 10)];
  const state = states.find(({ until }) => until === null || until > timeOf(values));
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
    ({ signDate, expiry }) => String(signDate) <= day && day <= String(expiry),
  );
  const { verdicts, excessWeight, netWeight } = judgeAlone(
    { day, cylinder, mayFillFor: [stationId], licenceExpiry: null, licensedMedia: mediaOf(valid, known) },
    values,
  );
  const { beginWeight, endWeight } = values as Readings;
  return {
    verdicts: inOrder({
      ...keyBy(verdicts),
      licenceExpired: valid.length === 0,
      badReading: isImpossible(state?.tare, values),
    }),
    excessWeight,
    fillLimit: state?.fillLimit,
    fillingWeight:
      values.fillingWeight || (beginWeight && endWeight ? round(endWeight - beginWeight, 3) : netWeight),
  };
}

function faultInReadings({
  beginWeight,
  endWeight,
  fillingWeight,
  fillingPressure,
}: Readings): Remark | undefined {
  if (!endWeight && !fillingWeight && !fillingPressure)
    return { field: 'endWeight', message: phrase('充后重量、充装量和充装压力至少要有一项') };
  return endWeight && Number(beginWeight) > endWeight
    ? { field: 'endWeight', message: phrase('不能小于 {limit}', { limit: Number(beginWeight) }) }
    : undefined;
}

/** Without this lock, a check and a loading that arrive together could miss each other. */
const takeLoadingTurn = ({ db }: Context): Promise<void> => takeTurn(db, 'vessel_filling');

export const loadingRule: SaveRule = async (drafts, writing) => {
  const fresh = reject(drafts, 'before');
  if (fresh.length === 0) return;
  const loadings = map(fresh, 'values');
  const vessels = await vesselsOf(writing, loadings);
  const states = groupBy(await statesOf(writing, map([...vessels.values()], 'id')), 'id');
  const licences = await storedWith(writing, 'vesselLicence', 'stationId', map(loadings, 'stationId'));
  const known = await loadMediumNames(writing.db);
  for (const values of loadings) values.vesselId = vessels.get(values.vesselCode)?.id;
  const withCheckVerdicts = await checkVerdictsFor(writing, loadings);
  for (const draft of fresh) {
    const { values, problems } = draft;
    const fault = faultInTimes(values, ['beginTime'], writing.now) ?? faultInReadings(values);
    Object.assign(values, judge(values, states[Number(values.vesselId)] ?? [], licences, known));
    values.verdicts = withCheckVerdicts(values);
    problems.push(...compact([fault ?? faultInWeights(values)]));
    warnOfVerdicts(writing, draft);
  }
  await refuseVoided(writing, ['endWeight', 'fillingWeight', 'fillingPressure'], fresh.filter(isSound));
};

export const vesselLicenceRule: SaveRule = async (drafts, writing) => {
  await termRule(drafts, writing);
  await licensedMediaRule(drafts, writing);
};

export const vesselCheckRule: SaveRule = async (drafts, writing) => {
  const vessels = await vesselsOf(writing, map(drafts, 'values'));
  for (const { values, problems } of drafts) {
    values.vesselId = vessels.get(values.vesselCode)?.id;
    problems.push(...compact([faultInTimes(values, ['time'], writing.now)]));
    if (values.passed && [values.papers, values.fittings, values.tightness].includes(false))
      problems.push({ field: 'passed', message: phrase('有一项不合格即为不合格') });
  }
  await refuseVoided(writing, ['passed'], drafts);
};

/** A check that arrives late, or is voided, corrects the loadings after it. */
export const correctLoadings: Effect = async (checks, writing) => {
  await takeLoadingTurn(writing);
  const since = min(checks.map(timeOf)) ?? Infinity;
  const loadings = (
    await storedWith(writing, 'vesselFilling', 'vesselCode', map(checks, 'vesselCode'))
  ).filter((loading) => timeOf(loading) >= since);
  const withCheckVerdicts = await checkVerdictsFor(writing, loadings);
  await revise(
    turnTo(writing, 'vesselFilling', '按检查记录更正判定'),
    loadings.flatMap((loading) => {
      const verdicts = withCheckVerdicts(loading);
      return isEqual(verdicts, loading.verdicts) ? [] : { id: loading.id, verdicts };
    }),
  );
};
