/** A station's annual report, which is stored with the platform's own counts for that year. */
import { some } from 'lodash-es';
import {
  allOf,
  type Condition,
  countRows,
  dayOf,
  entersState,
  findStoredRows,
  getOrThrow,
  msg,
  notRetired,
  type Path,
  type SaveRule,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL } from '../../archive/codes.ts';
import { CHECK_STATE } from './checks.ts';

type ExtraCondition = (pathTo: (field: string) => Path) => Condition;

/** Uses the same conditions as the lists, so that each figure equals its list's total for that station and year. */
async function countYearRecords(context: WriteContext, { stationId, year }: Values): Promise<Values> {
  const count = (name: string, time: string, extraCondition?: ExtraCondition): Promise<number> => {
    const entity = getOrThrow(context.catalog.entities, name);
    const pathTo = (field: string): Path => [getOrThrow(entity.fields, field)];
    const where = allOf(
      notRetired(entity),
      { kind: 'in', path: pathTo('stationId'), values: [Number(stationId)] },
      { kind: 'compare', path: pathTo(time), op: 'gte', value: `${Number(year)}-01-01` },
      { kind: 'compare', path: pathTo(time), op: 'lte', value: `${Number(year)}-12-31` },
      extraCondition?.(pathTo),
    );
    return countRows(context, { entity, where, select: {} });
  };
  return {
    fillingCount: await count('filling', 'beginTime'),
    abnormalCount: await count('filling', 'beginTime', (pathTo) => ({
      kind: 'not',
      of: { kind: 'isNull', path: pathTo('verdicts') },
    })),
    checkCount: await count('supervisionCheck', 'checkDate'),
    missedCount: await count('selfInspection', 'periodStart', (pathTo) => ({
      kind: 'in',
      path: pathTo('standing'),
      values: ['missed', 'late'],
    })),
  };
}

export const annualAuditRule: SaveRule = async (drafts, context) => {
  for (const draft of drafts) {
    const { values, problems } = draft;
    if (Number(values.year) > Number(dayOf(context.now).slice(0, 4)))
      problems.push({ field: 'year', message: msg('不能晚于今年') });
    if (Number(values.certifiedCount) > Number(values.staffCount))
      problems.push({ field: 'certifiedCount', message: msg('不能多于作业人员数') });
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
