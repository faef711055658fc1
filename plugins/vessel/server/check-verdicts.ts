/** The verdicts of a loading that depend on its vessel's checks. */
import { filter, groupBy, map, pick } from 'lodash-es';
import {
  type Context,
  type EntityRow,
  findStoredRows,
  groupIgnoringCase,
  timeRangeOf,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import { CONDEMNED } from '../../archive/index.ts';
import {
  type Check,
  findFailedCheck,
  isPassedBeforeCheck,
  judgeInSequence,
  type PassedInspection,
  type Verdict,
} from '../../filling/index.ts';
import { recordTimeOf } from '../../filling/server/index.ts';

function toCheck(row: EntityRow<'vesselCheck'>): Check {
  return { ...pick(row, 'stationId', 'stage', 'passed'), time: recordTimeOf(row) };
}

/** An inspection with no time of entry counts from the start of its day. */
function toPassedInspection({ inspectionDay, recordTime }: EntityRow<'vesselInspection'>): PassedInspection {
  const { from, until } = timeRangeOf(inspectionDay);
  const since = Date.parse(recordTime ?? from);
  return { since, madeBy: Math.min(since, Date.parse(until)) };
}

/** Returns a function that recalculates `noBeforeCheck` and `failedCheck` among a loading's verdicts. */
export async function loadCheckVerdicts(
  context: Context,
  loadings: Values[],
): Promise<(loading: Values) => Verdict[]> {
  const unscoped = withoutScope(context, "every station's records of the vessel count");
  const allChecks = await findStoredRows(unscoped, 'vesselCheck', 'vesselCode', map(loadings, 'vesselCode'));
  const allInspections = await findStoredRows(
    unscoped,
    'vesselInspection',
    'vesselId',
    map(loadings, 'vesselId'),
  );
  const checks = groupIgnoringCase(filter(allChecks, { state: 'recorded' }), ({ vesselCode }) => vesselCode);
  const passes = groupBy(
    allInspections.filter(({ state, result }) => state === 'recorded' && result !== CONDEMNED),
    'vesselId',
  );
  return (loading) => {
    const own = (checks.get(String(loading.vesselCode)) ?? []).map(toCheck);
    const inspections = (passes[Number(loading.vesselId)] ?? []).map(toPassedInspection);
    const filling = {
      stationId: Number(loading.stationId),
      guid: '',
      begin: recordTimeOf(loading),
      end: null,
      dailyLimit: null,
      verdicts: loading.verdicts as Verdict[],
    };
    const hasFailedAt = (begin: number): boolean => findFailedCheck(begin, own, inspections) !== undefined;
    return judgeInSequence([filling], own.filter(isPassedBeforeCheck), hasFailedAt).flatMap(
      ({ verdicts }) => verdicts,
    );
  };
}
