/** A vessel's dates follow the rules of a cylinder's, twice: for the annual and for the periodic inspection. */
import { compact, filter, findLast, keyBy, map, max, reject, uniqBy } from 'lodash-es';
import {
  applyUpdates,
  checkNotInFuture,
  CodeIndex,
  type Context,
  type Draft,
  type Effect,
  type EntityRow,
  type FieldProblem,
  findStoredRows,
  lockRows,
  monthOf,
  msg,
  type SaveRule,
  switchEntity,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import {
  CONDEMNED,
  type CylinderDates,
  endOfLife,
  latestNextInspection,
  STATUS,
  validateCylinderDates,
} from '../../archive/index.ts';
import { identifyUserUnits, notInArchiveMessage } from '../../archive/server/index.ts';
import { loadApprovalValidator } from '../../inspection/server/index.ts';

/** The code for vessels in an approval's scope, next to the codes of the cylinder categories. */
const VESSELS = 4;

function deriveAndValidateDates({ values, problems }: Draft, thisMonth: string): void {
  const [annual, periodic] = [values.lastAnnualDate, values.lastPeriodicDate] as (string | null)[];
  const life = { serviceYears: Number(values.serviceYears), assessedYears: null };
  const since = (last: string | null | undefined): CylinderDates => ({
    makeDate: String(values.makeDate),
    lastInspectionDate: last ?? null,
    nextInspectionDate: null,
    isAssessed: false,
  });
  const yearly = { ...life, inspectionYears: 1 };
  const dateProblems = Object.entries({ lastAnnualDate: annual, lastPeriodicDate: periodic }).flatMap(
    ([name, last]) => {
      const problem = validateCylinderDates(since(last), yearly, thisMonth);
      return problem ? { ...problem, field: problem.field === 'makeDate' ? problem.field : name } : [];
    },
  );
  problems.push(...uniqBy(dateProblems, 'field'));
  // A periodic inspection also counts as that year's annual one.
  values.nextAnnualDate = latestNextInspection(since(max(compact([annual, periodic]))), yearly);
  values.nextPeriodicDate = latestNextInspection(since(periodic), {
    ...life,
    inspectionYears: Number(values.periodicYears),
  });
  values.scrapDate = endOfLife(since(null), yearly);
}

export const vesselRule: SaveRule = async (drafts, context) => {
  await identifyUserUnits(drafts, context);
  const departments = keyBy(
    await findStoredRows(
      withoutScope(context, 'user units are shared by all stations'),
      'department',
      'id',
      map(drafts, 'values.departmentId'),
    ),
    'id',
  );
  for (const draft of drafts) {
    const { values } = draft;
    deriveAndValidateDates(draft, monthOf(context.now));
    // A new user unit takes the division of the caller who enters it.
    values.divisionCode =
      departments[Number(values.departmentId)]?.divisionCode ?? context.catalog.region.code;
  }
};

export async function findVessels(context: Context, records: Values[]): Promise<CodeIndex<EntityRow>> {
  const vessels = await findStoredRows(
    withoutScope(context, 'a vessel is loaded and inspected by any unit'),
    'vessel',
    'vesselCode',
    map(records, 'vesselCode'),
  );
  return new CodeIndex<EntityRow>(vessels, (row) => row.vesselCode);
}

const lastDateField = ({ inspectionType }: Values): string =>
  inspectionType === 'annual' ? 'lastAnnualDate' : 'lastPeriodicDate';
const monthOfInspection = ({ inspectionDay }: Values): string => String(inspectionDay).slice(0, 7);

function validateInspection(values: Values, vessel: EntityRow | undefined): FieldProblem | undefined {
  const [barcode, date] = [String(values.vesselCode), monthOfInspection(values)];
  if (!vessel || vessel.institutionId !== values.institutionId)
    return { field: 'vesselCode', message: notInArchiveMessage(barcode) };
  if (date < String(vessel.makeDate))
    return {
      field: 'inspectionDay',
      message: msg('{date} 早于制造年月 {made}', { date, made: String(vessel.makeDate) }),
    };
  const isOver = vessel.status === STATUS.scrapped || date > String(vessel.scrapDate);
  return isOver && values.result !== CONDEMNED
    ? { field: 'result', message: msg('{barcode} 已报废或超过使用年限，不能判为合格', { barcode }) }
    : undefined;
}

export const vesselInspectionRule: SaveRule = async (drafts, context) => {
  const created = reject(drafts, 'before');
  const vessels = await findVessels(context, map(created, 'values'));
  const validateApproval = await loadApprovalValidator(context, map(created, 'values.institutionId'));
  for (const { values, problems } of created) {
    const vessel = vessels.get(values.vesselCode);
    values.vesselId = vessel?.id;
    values.priorStatus = vessel?.status;
    values.priorDate = vessel?.[lastDateField(values)];
    problems.push(
      ...compact([
        validateInspection(values, vessel) ?? checkNotInFuture(context, values, 'inspectionDay'),
        validateApproval(values.institutionId, VESSELS),
      ]),
    );
  }
};

function applyInspection(vessel: EntityRow, inspection: EntityRow): Values {
  if (inspection.result === CONDEMNED) return { status: STATUS.scrapped, statusReason: inspection.remark };
  const last = lastDateField(inspection);
  return { [last]: max(compact([vessel[last], monthOfInspection(inspection)])) };
}

/**
 * Restores the status from before the condemnation, unless another condemnation is in effect or the vessel was already
 * scrapped.
 */
function revertCondemnation(vessel: EntityRow, voided: EntityRow, all: EntityRow[]): Values {
  const condemnations = filter(all, { result: CONDEMNED });
  if (vessel.status !== STATUS.scrapped || condemnations.some(({ state }) => state === 'recorded')) return {};
  const first = findLast(condemnations, ({ priorStatus }) => priorStatus !== STATUS.scrapped);
  return first ? { status: first.priorStatus ?? STATUS.stopped, statusReason: voided.voidReason } : {};
}

/** Restores the latest month from the other passes, or from the archive before them. The date never moves later. */
function revertPass(vessel: EntityRow, voided: EntityRow, all: EntityRow[]): Values {
  const last = lastDateField(voided);
  if (vessel[last] !== monthOfInspection(voided)) return {};
  const passes = reject(filter(all, { inspectionType: voided.inspectionType }), { result: CONDEMNED });
  const isFromVoided = ({ id, priorDate }: EntityRow): boolean =>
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
export const applyVesselInspections: Effect = async (rows, context) => {
  const vessels = await lockRows(
    withoutScope(context, 'a vessel is loaded and inspected by any unit'),
    'vessel',
    map(rows, 'vesselId'),
  );
  const voided = filter(rows, { state: 'voided' });
  const stored = await findStoredRows(
    withoutScope(context, "every institution's inspections count"),
    'vesselInspection',
    'vesselId',
    map(voided, 'vesselId'),
  );
  for (const row of rows) {
    const vessel = vessels.get(row.vesselId) as EntityRow;
    const revert = row.result === CONDEMNED ? revertCondemnation : revertPass;
    Object.assign(
      vessel,
      row.state === 'voided'
        ? revert(vessel, row, filter(stored, { vesselId: vessel.id }))
        : applyInspection(vessel, row),
    );
  }
  await applyUpdates(switchEntity(context, 'vessel', voided.length > 0 ? '作废检验' : '检验'), [
    ...vessels.values(),
  ]);
};
