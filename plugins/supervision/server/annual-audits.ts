/** A station's annual report, which is stored with the platform's own counts for that year. */
import { some } from 'lodash-es';
import {
  countRows,
  dayOf,
  entersState,
  type EntityName,
  findStoredRows,
  msg,
  type SaveRule,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL } from '../../archive/index.ts';
import { CHECK_STATE } from './checks.ts';

/** Uses the same conditions as the lists, so that each figure equals its list's total for that station and year. */
async function countYearRecords(context: WriteContext, { stationId, year }: Values): Promise<Values> {
  const inYear = { gte: `${Number(year)}-01-01`, lte: `${Number(year)}-12-31` };
  const count = (entity: EntityName, where: object): Promise<number> =>
    countRows(context, entity, { where: { stationId, ...where } });
  return {
    fillingCount: await count('filling', { beginTime: inYear }),
    abnormalCount: await count('filling', { beginTime: inYear, verdicts: { isNull: false } }),
    checkCount: await count('supervisionCheck', { checkDate: inYear }),
    missedCount: await count('selfInspection', { periodStart: inYear, standing: ['missed', 'late'] }),
  };
}

export const annualAuditRule: SaveRule = async (drafts, context) => {
  for (const draft of drafts) {
    const { values, problems } = draft;
    if (Number(values.year) > Number(dayOf(context.now).slice(0, 4)))
      problems.push({ field: 'year', message: msg('不能晚于今年') });
    if (entersState(draft, APPROVAL.pending)) Object.assign(values, await countYearRecords(context, values));
    if (!entersState(draft, APPROVAL.approved)) continue;
    const checks = await findStoredRows(
      withoutScope(context, "every bureau's checks count"),
      'supervisionCheck',
      'stationId',
      [values.stationId],
    );
    if (some(checks, { state: CHECK_STATE.rectifying, recordState: 'recorded' }))
      problems.push({ message: msg('该单位还有整改没有通过验收，年报不能通过') });
  }
};
