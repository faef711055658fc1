/** Applies inspections to their cylinders. */
import {
  compact,
  filter,
  findLast,
  groupBy,
  isEqual,
  map,
  maxBy,
  min,
  omit,
  reject,
  some,
  sortBy,
} from 'lodash-es';
import {
  applyUpdates,
  type Effect,
  type EntityRow,
  findStoredRows,
  lockRows,
  switchEntity,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { CONDEMNED, type CylinderDates, latestNextInspection, STATUS } from '../../archive/index.ts';
import { type CylinderKind, findCylinderKind, loadRuleBook } from '../../archive/server/index.ts';
import { type AppliedPass, applyPass, revertPass } from '../outcome.ts';
import { type Inspection, pickCylinderDates, toInspectionPass } from './inspection-rule.ts';
import { fileUnderReports } from './signatures-and-reports.ts';

type Cylinder = EntityRow<'cylinder'>;

/** Updates each inspected cylinder once, with the values that `change` derives from its inspections. */
async function updateInspectedCylinders(
  context: WriteContext,
  auditAction: string,
  rows: Inspection[],
  change: (cylinder: Cylinder, own: Inspection[], kind: CylinderKind) => Values,
): Promise<void> {
  const cylinders = await lockRows(
    withoutScope(context, 'an institution inspects cylinders of any station'),
    'cylinder',
    map(rows, 'cylinderId'),
  );
  const ruleBook = await loadRuleBook(context.db);
  const changes = Object.values(groupBy(rows, 'cylinderId')).map((own) => {
    const cylinder = cylinders.get(own[0]?.cylinderId) as Cylinder;
    return {
      ...change(cylinder, sortBy(own, 'inspectionDay'), findCylinderKind(cylinder, ruleBook) as CylinderKind),
      id: cylinder.id,
    };
  });
  await applyUpdates(switchEntity(context, 'cylinder', auditAction), changes);
}

const isPass = ({ result }: Inspection): boolean => result !== CONDEMNED;

/**
 * Builds the change that gives a cylinder these dates. The archive derives the next inspection itself, so it is sent
 * only an explicit one: a month earlier than the rule's, or one stated by the archive or by a pass in the last
 * inspection's month.
 */
function buildDateChange(
  dates: CylinderDates,
  cylinder: Cylinder,
  passes: Inspection[],
  kind: CylinderKind,
): Values {
  const next = String(dates.nextInspectionDate);
  const isGiven =
    next < latestNextInspection(dates, kind) ||
    [cylinder, ...passes].some(
      ({ lastInspectionDate, givenNextDate }) =>
        lastInspectionDate === dates.lastInspectionDate && String(givenNextDate ?? '') >= next,
    );
  return { ...omit(dates, 'nextInspectionDate'), givenNextDate: isGiven ? next : null };
}

export const applyInspections: Effect<Inspection> = (rows, context) =>
  updateInspectedCylinders(context, '检验', rows, (cylinder, own, kind) => {
    const dates = own
      .filter(isPass)
      .reduce((current, row) => applyPass(current, toInspectionPass(row), kind), pickCylinderDates(cylinder));
    const [latest, condemning] = [own.at(-1), own.find((row) => !isPass(row))];
    return {
      ...buildDateChange(dates, cylinder, own.filter(isPass), kind),
      ...(String(latest?.lastInspectionDate) >= (dates.lastInspectionDate ?? '') && {
        inspectionStationId: latest?.institutionId,
      }),
      ...(condemning && { cylinderStatus: STATUS.scrapped, statusReason: condemning.scrapSentencedReason }),
    };
  });

/** Applies the inspections that take effect as soon as they are recorded. */
export const applyRecorded: Effect<Inspection> = async (rows, context, drafts) => {
  const effective = drafts.filter(({ before, values }) => !before && values.state === 'effective');
  if (effective.length > 0) await applyInspections(map(effective, 'values'), context, effective);
  await fileUnderReports(rows, context, drafts);
};

function toAppliedPass(row: Inspection): AppliedPass {
  return {
    ...toInspectionPass(row),
    prior: {
      lastInspectionDate: row.priorInspectionDate,
      nextInspectionDate: row.priorNextDate,
    },
  };
}

/** A cylinder that has been destroyed, or that another inspection has condemned too, stays scrapped. */
function revertCondemnation(condemning: Inspection, cylinder: Cylinder, all: Inspection[]): Values {
  const condemnations = reject(all, isPass);
  if (
    cylinder.cylinderStatus !== STATUS.scrapped ||
    cylinder.isDestroyed ||
    some(condemnations, { state: 'effective' })
  )
    return {};
  const scrapping =
    findLast(condemnations, ({ priorStatus }) => priorStatus !== null && priorStatus !== STATUS.scrapped) ??
    condemning;
  return { cylinderStatus: scrapping.priorStatus ?? STATUS.stopped, statusReason: condemning.reason };
}

/**
 * Recalculates a cylinder after an inspection is voided or corrected. Neither extends a next inspection date that
 * somebody has set since.
 */
export const redoInspections: Effect<Inspection> = async (rows, context, drafts) => {
  const stored = groupBy(
    await findStoredRows(
      withoutScope(context, "every institution's inspections count"),
      'inspection',
      'cylinderId',
      map(rows, 'cylinderId'),
    ),
    'cylinderId',
  );
  const previousValues = new Map(drafts.map(({ values, before = values }) => [values, before]));
  await updateInspectedCylinders(
    context,
    context.action?.transition ? '作废检验' : '更正检验',
    rows,
    (cylinder, own, kind) => {
      const all = stored[cylinder.id] ?? [];
      const effective = filter(all, { state: 'effective' }).filter(isPass);
      const voided = filter(all, { state: 'voided' })
        .filter((row) => isPass(row) && row.priorNextDate)
        .map(toAppliedPass);
      const others = { effective: effective.map(toInspectionPass), voided };
      const change = {
        ...pickCylinderDates(cylinder),
        inspectionStationId: maxBy(effective, 'inspectionDay')?.institutionId ?? null,
      };
      for (const row of own) {
        const old = toAppliedPass(previousValues.get(row) ?? row);
        const isVoided = row.state === 'voided';
        if (!isPass(row)) Object.assign(change, isVoided && revertCondemnation(row, cylinder, all));
        if (!isPass(row) || (!isVoided && isEqual(toInspectionPass(row), omit(old, 'prior')))) continue;
        const was = pickCylinderDates(change);
        const undone = revertPass(was, old, others, kind);
        const redone = isVoided ? undone : applyPass(undone, toInspectionPass(row), kind);
        const isGivenElsewhere =
          cylinder.givenNextDate && was.nextInspectionDate !== previousValues.get(row)?.nextInspectionDate;
        const cap = isVoided || isGivenElsewhere ? was.nextInspectionDate : null;
        Object.assign(change, redone, { nextInspectionDate: min(compact([redone.nextInspectionDate, cap])) });
      }
      return {
        ...omit(change, 'nextInspectionDate'),
        ...buildDateChange(pickCylinderDates(change), cylinder, effective, kind),
      };
    },
  );
};
