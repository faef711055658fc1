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
import type { Row, Values } from '../../../engine/schema/json.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import type { Writing } from '../../../engine/server/write/draft.ts';
import { holdRows, revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { CONDEMNED, STATUS } from '../../archive/codes.ts';
import { type Kind, kindOf, loadRuleBook } from '../../archive/server/rule-book.ts';
import { type Dates, latestNextInspection } from '../../archive/service-life.ts';
import { afterPass, type Applied, withoutPass } from '../outcome.ts';
import { datesOf, passOf } from './inspection-rule.ts';
import { fileUnderReports } from './papers.ts';

/** Updates each inspected cylinder once, with the values that `change` derives from its inspections. */
async function settle(
  writing: Writing,
  deed: string,
  rows: Values[],
  change: (cylinder: Row, own: Values[], kind: Kind) => Values,
): Promise<void> {
  const cylinders = await holdRows(writing, 'cylinder', map(rows, 'cylinderId'));
  const book = await loadRuleBook(writing.db);
  const changes = Object.values(groupBy(rows, 'cylinderId')).map((own) => {
    const cylinder = cylinders.get(own[0]?.cylinderId) as Row;
    return {
      ...change(cylinder, sortBy(own, 'inspectionDay'), kindOf(cylinder, book) as Kind),
      id: cylinder.id,
    };
  });
  await revise(turnTo(writing, 'cylinder', deed), changes);
}

const isPass = ({ result }: Values): boolean => result !== CONDEMNED;

/**
 * Builds the change that gives a cylinder these dates. The archive derives the next inspection itself, so it is sent
 * only an explicit one: a month earlier than the rule's, or one stated by the archive or by a pass in the last
 * inspection's month.
 */
function changeTo(dates: Dates, cylinder: Values, passes: Values[], kind: Kind): Values {
  const next = String(dates.nextInspectionDate);
  const isGiven =
    next < latestNextInspection(dates, kind) ||
    [cylinder, ...passes].some(
      ({ lastInspectionDate, givenNextDate }) =>
        lastInspectionDate === dates.lastInspectionDate && String(givenNextDate ?? '') >= next,
    );
  return { ...omit(dates, 'nextInspectionDate'), givenNextDate: isGiven ? next : null };
}

export const applyInspections: Effect = (rows, writing) =>
  settle(writing, '检验', rows, (cylinder, own, kind) => {
    const dates = own
      .filter(isPass)
      .reduce((sofar, row) => afterPass(sofar, passOf(row), kind), datesOf(cylinder));
    const [latest, condemning] = [own.at(-1), own.find((row) => !isPass(row))];
    return {
      ...changeTo(dates, cylinder, own.filter(isPass), kind),
      ...(String(latest?.lastInspectionDate) >= (dates.lastInspectionDate ?? '') && {
        inspectionStationId: latest?.institutionId,
      }),
      ...(condemning && { cylinderStatus: STATUS.scrapped, statusReason: condemning.scrapSentencedReason }),
    };
  });

/** Applies the inspections that take effect as soon as they are recorded. */
export const applyRecorded: Effect = async (rows, writing, drafts) => {
  const effective = drafts.filter(({ before, values }) => !before && values.state === 'effective');
  if (effective.length > 0) await applyInspections(map(effective, 'values') as Row[], writing, effective);
  await fileUnderReports(rows, writing, drafts);
};

function appliedOf(row: Values): Applied {
  return {
    ...passOf(row),
    prior: {
      lastInspectionDate: row.priorInspectionDate,
      nextInspectionDate: row.priorNextDate,
    } as Applied['prior'],
  };
}

/** A cylinder that has been destroyed, or that another inspection has condemned too, stays scrapped. */
function statusWithout(condemning: Values, cylinder: Row, all: Row[]): Values {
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
export const redoInspections: Effect = async (rows, writing, drafts) => {
  const stored = groupBy(
    await storedWith(writing, 'inspection', 'cylinderId', map(rows, 'cylinderId')),
    'cylinderId',
  );
  const olds = new Map<Values, Values>(drafts.map(({ values, before = values }) => [values, before]));
  await settle(writing, writing.action?.transition ? '作废检验' : '更正检验', rows, (cylinder, own, kind) => {
    const all = stored[cylinder.id] ?? [];
    const standing = filter(all, { state: 'effective' }).filter(isPass);
    const voided = filter(all, { state: 'voided' })
      .filter((row) => isPass(row) && row.priorNextDate)
      .map(appliedOf);
    const others = { standing: standing.map(passOf), voided };
    const change: Values = {
      ...datesOf(cylinder),
      inspectionStationId: maxBy(standing, 'inspectionDay')?.institutionId ?? null,
    };
    for (const row of own) {
      const old = appliedOf(olds.get(row) ?? row);
      const isVoided = row.state === 'voided';
      if (!isPass(row)) Object.assign(change, isVoided && statusWithout(row, cylinder, all));
      if (!isPass(row) || (!isVoided && isEqual(passOf(row), omit(old, 'prior')))) continue;
      const was = datesOf(change);
      const undone = withoutPass(was, old, others, kind);
      const redone = isVoided ? undone : afterPass(undone, passOf(row), kind);
      const isGivenElsewhere =
        cylinder.givenNextDate && was.nextInspectionDate !== olds.get(row)?.nextInspectionDate;
      const cap = isVoided || isGivenElsewhere ? was.nextInspectionDate : null;
      Object.assign(change, redone, { nextInspectionDate: min(compact([redone.nextInspectionDate, cap])) });
    }
    return { ...omit(change, 'nextInspectionDate'), ...changeTo(datesOf(change), cylinder, standing, kind) };
  });
};
