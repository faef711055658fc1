/** The verdicts of a loading that depend on its vessel's checks. */
import { filter, groupBy, map } from 'lodash-es';
import { spanOf } from '../../../engine/schema/calendar.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { groupIgnoringCase } from '../../../engine/schema/letter-case.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { CONDEMNED } from '../../archive/codes.ts';
import {
  type Check,
  clearsAFilling,
  failedCheckAt,
  type PassedInspection,
} from '../../filling/failed-check.ts';
import { judgeInSequence } from '../../filling/sequence.ts';
import { timeOf } from '../../filling/server/reaches.ts';
import type { Verdict } from '../../filling/verdicts.ts';

function checkOf(row: Row): Check {
  return {
    stationId: Number(row.stationId),
    time: timeOf(row),
    stage: String(row.stage),
    passed: row.passed === true,
  };
}

/** An inspection with no time of entry counts from the start of its day. */
function passOf({ inspectionDay, recordTime }: Row): PassedInspection {
  const { from, until } = spanOf(String(inspectionDay));
  const since = Date.parse(String(recordTime ?? from));
  return { since, madeBy: Math.min(since, Date.parse(until)) };
}

/** Returns a function that recalculates `noBeforeCheck` and `failedCheck` among a loading's verdicts. */
export async function checkVerdictsFor(
  context: Context,
  loadings: Values[],
): Promise<(loading: Values) => Verdict[]> {
  const standing = async (entity: string, field: string): Promise<Row[]> =>
    filter(await storedWith(context, entity, field, map(loadings, field)), { state: 'recorded' });
  const checks = groupIgnoringCase(
    await standing('vesselCheck', 'vesselCode'),
    ({ vesselCode }) => vesselCode,
  );
  const passes = groupBy(
    (await standing('vesselInspection', 'vesselId')).filter(({ result }) => result !== CONDEMNED),
    'vesselId',
  );
  return (loading) => {
    const own = (checks.get(String(loading.vesselCode)) ?? []).map(checkOf);
    const inspections = (passes[Number(loading.vesselId)] ?? []).map(passOf);
    const link = {
      stationId: Number(loading.stationId),
      guid: '',
      begin: timeOf(loading),
      end: null,
      dailyLimit: null,
      verdicts: loading.verdicts as Verdict[],
    };
    const hasFailedAt = (begin: number): boolean => failedCheckAt(begin, own, inspections) !== undefined;
    return judgeInSequence([link], own.filter(clearsAFilling), hasFailedAt).flatMap(
      ({ verdicts }) => verdicts,
    );
  };
}
