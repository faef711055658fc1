/** A vessel's dates follow the rules of a cylinder's, twice: for the annual and for the periodic inspection. */
import { compact, filter, findLast, keyBy, map, max, reject, uniqBy } from 'lodash-es';
import { monthOf } from '../../../engine/schema/calendar.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { CodeIndex } from '../../../engine/schema/letter-case.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, faultInDay, type Remark } from '../../../engine/server/write/draft.ts';
import { holdRows, revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { CONDEMNED, STATUS } from '../../archive/codes.ts';
import { notInArchive } from '../../archive/server/lookup.ts';
import { type Dates, endOfLife, faultInDates, latestNextInspection } from '../../archive/service-life.ts';
import { approvalsOf, VESSELS } from '../../inspection/server/approval.ts';
import { identifyUserUnits } from '../../units/server/user-units.ts';

function settleDates({ values, problems }: Draft, thisMonth: string): void {
  const [annual, periodic] = [values.lastAnnualDate, values.lastPeriodicDate] as (string | null)[];
  const life = { serviceYears: Number(values.serviceYears), assessedYears: null };
  const since = (last: string | null | undefined): Dates => ({
    makeDate: String(values.makeDate),
    lastInspectionDate: last ?? null,
    nextInspectionDate: null,
    isAssessed: false,
  });
  const yearly = { ...life, inspectionYears: 1 };
  const faults = Object.entries({ lastAnnualDate: annual, lastPeriodicDate: periodic }).flatMap(
    ([name, last]) => {
      const fault = faultInDates(since(last), yearly, thisMonth);
      return fault ? { ...fault, field: fault.field === 'makeDate' ? fault.field : name } : [];
    },
  );
  problems.push(...uniqBy(faults, 'field'));
  // A periodic inspection also counts as that year's annual one.
  values.nextAnnualDate = latestNextInspection(since(max(compact([annual, periodic]))), yearly);
  values.nextPeriodicDate = latestNextInspection(since(periodic), {
    ...life,
    inspectionYears: Number(values.periodicYears),
  });
  values.scrapDate = endOfLife(since(null), yearly);
}

export const vesselRule: SaveRule = async (drafts, writing) => {
  await identifyUserUnits(drafts, writing);
  const departments = keyBy(
    await storedWith(writing, 'department', 'id', map(drafts, 'values.departmentId')),
    'id',
  );
  for (const draft of drafts) {
    const { values } = draft;
    settleDates(draft, monthOf(writing.now));
    // A new user unit takes the division of the caller who enters it.
    values.divisionCode =
      departments[Number(values.departmentId)]?.divisionCode ?? writing.catalog.region.code;
  }
};

export async function vesselsOf(context: Context, records: Values[]): Promise<CodeIndex<Row>> {
  const vessels = await storedWith(context, 'vessel', 'vesselCode', map(records, 'vesselCode'));
  return new CodeIndex(vessels, (row) => row.vesselCode);
}

const lastDateField = ({ inspectionType }: Values): string =>
  inspectionType === 'annual' ? 'lastAnnualDate' : 'lastPeriodicDate';
const monthOfInspection = ({ inspectionDay }: Values): string => String(inspectionDay).slice(0, 7);

function faultInInspection(values: Values, vessel: Row | undefined): Remark | undefined {
  const [barcode, date] = [String(values.vesselCode), monthOfInspection(values)];
  if (!vessel || vessel.institutionId !== values.institutionId)
    return { field: 'vesselCode', message: notInArchive(barcode) };
  if (date < String(vessel.makeDate))
    return {
      field: 'inspectionDay',
      message: phrase('{date} 早于制造年月 {made}', { date, made: String(vessel.makeDate) }),
    };
  const isOver = vessel.status === STATUS.scrapped || date > String(vessel.scrapDate);
  return isOver && values.result !== CONDEMNED
    ? { field: 'result', message: phrase('{barcode} 已报废或超过使用年限，不能判为合格', { barcode }) }
    : undefined;
}

export const vesselInspectionRule: SaveRule = async (drafts, writing) => {
  const fresh = reject(drafts, 'before');
  const vessels = await vesselsOf(writing, map(fresh, 'values'));
  const faultInApproval = await approvalsOf(writing, map(fresh, 'values.institutionId'));
  for (const { values, problems } of fresh) {
    const vessel = vessels.get(values.vesselCode);
    values.vesselId = vessel?.id;
    values.priorStatus = vessel?.status;
    values.priorDate = vessel?.[lastDateField(values)];
    problems.push(
      ...compact([
        faultInInspection(values, vessel) ?? faultInDay(writing, values, 'inspectionDay'),
        faultInApproval(values.institutionId, VESSELS),
      ]),
    );
  }
};

function withInspection(vessel: Row, inspection: Row): Values {
  if (inspection.result === CONDEMNED) return { status: STATUS.scrapped, statusReason: inspection.remark };
  const last = lastDateField(inspection);
  return { [last]: max(compact([vessel[last], monthOfInspection(inspection)])) };
}

/**
 * Restores the status from before the condemnation, unless another condemnation is in effect or the vessel was already
 * scrapped.
 */
function withoutCondemnation(vessel: Row, voided: Row, all: Row[]): Values {
  const condemnations = filter(all, { result: CONDEMNED });
  if (vessel.status !== STATUS.scrapped || condemnations.some(({ state }) => state === 'recorded')) return {};
  const first = findLast(condemnations, ({ priorStatus }) => priorStatus !== STATUS.scrapped);
  return first ? { status: first.priorStatus ?? STATUS.stopped, statusReason: voided.voidReason } : {};
}

/** Restores the latest month from the other passes, or from the archive before them. The date never moves later. */
function withoutPass(vessel: Row, voided: Row, all: Row[]): Values {
  const last = lastDateField(voided);
  if (vessel[last] !== monthOfInspection(voided)) return {};
  const passes = reject(filter(all, { inspectionType: voided.inspectionType }), { result: CONDEMNED });
  const isFromVoided = ({ id, priorDate }: Row): boolean =>
    passes.some(
      (other) =>
        other.id < id &&
        other.state === 'voided' &&
        monthOfInspection(other) === priorDate &&
        other.priorDate !== priorDate,
    );
  const months = [
    ...filter(passes, { state: 'recorded' }).map(monthOfInspection),
    ...compact(map(reject(passes, isFromVoided), 'priorDate')).map(String),
  ];
  return { [last]: max(months.filter((month) => month <= String(vessel[last]))) ?? null };
}

/** Applies new inspections to their vessels, and reverts voided ones. */
export const applyVesselInspections: Effect = async (rows, writing) => {
  const vessels = await holdRows(writing, 'vessel', map(rows, 'vesselId'));
  const voided = filter(rows, { state: 'voided' });
  const stored = await storedWith(writing, 'vesselInspection', 'vesselId', map(voided, 'vesselId'));
  for (const row of rows) {
    const vessel = vessels.get(row.vesselId) as Row;
    const without = row.result === CONDEMNED ? withoutCondemnation : withoutPass;
    Object.assign(
      vessel,
      row.state === 'voided'
        ? without(vessel, row, filter(stored, { vesselId: vessel.id }))
        : withInspection(vessel, row),
    );
  }
  await revise(turnTo(writing, 'vessel', voided.length > 0 ? '作废检验' : '检验'), [...vessels.values()]);
};
