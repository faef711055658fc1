/** Decides which applications for a new cylinder are approved automatically. */
import { filter, map, memoize, pickBy } from 'lodash-es';
import {
  applyUpdates,
  type Effect,
  type EntityRow,
  findStoredRows,
  formatInstant,
  inForce,
  monthOf,
  queryRows,
  sql,
  switchEntity,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL } from '../codes.ts';
import { AUTOMATIC_AUDITOR, getDivisionParameter } from './lookup.ts';
import { loadPastRejections } from './rejections.ts';
import { loadRuleBook, type RuleBook } from './rule-book.ts';

/** Returns a function that approves or holds one of these applications, by the settings of its cylinder's division. */
export async function createAutomaticAudit(
  context: WriteContext,
  ruleBook: RuleBook,
  applications: Values[],
): Promise<(values: Values) => Values> {
  const unreviewedVendorIds = new Set(
    map(
      await findStoredRows(
        withoutScope(context, 'a vendor under review blocks approval for every unit'),
        'vendor',
        'needsReview',
        [true],
      ),
      'id',
    ),
  );
  const regulators = await queryRows<Pick<EntityRow<'regulator'>, 'divisionCode' | 'regulatorName'>>(
    context.db,
    sql`select division_code as "divisionCode", regulator_name as "regulatorName" from regulator`,
  );
  const wasRejected = await loadPastRejections(context.db, applications);
  const byPressure = new Set<unknown>(map(filter(ruleBook.kinds, 'byPressure'), 'mediumId'));
  const [thisMonth, auditTime] = [monthOf(context.now), formatInstant(context.now)];
  const settingsIn = memoize((division: string) => ({
    isOn: memoize((name: string) => getDivisionParameter(context, division, name) === true),
    approval: {
      approvalStatus: APPROVAL.approved,
      autoAudit: 'approved',
      holds: null,
      auditRegulatorName: inForce(regulators, division).at(-1)?.regulatorName,
      auditPersonName: AUTOMATIC_AUDITOR,
      auditTime,
    },
  }));
  // A cylinder that a regulator enters needs no approval.
  const isEnteredByRegulator =
    context.caller.kind === 'regulator' && context.action?.transition === undefined;

  return (values) => {
    const { divisionCode, vendorId, mediumId } = values;
    const { isOn, approval } = settingsIn(String(divisionCode));
    const holds = Object.keys(
      pickBy({
        manual: isOn('auditRegistration'),
        // Without this hold, a station could undo a rejection or a rollback by resubmitting or by applying again.
        reviewed: values.auditNotice || wasRejected(values),
        overdue: isOn('holdOverdue') && String(values.nextInspectionDate) < thisMonth,
        // A manufacturer that is added by the same write has a temporary negative id.
        unknownVendor:
          isOn('holdUnknownVendor') && (Number(vendorId) < 0 || unreviewedVendorIds.has(Number(vendorId))),
        noLimit:
          isOn('holdNoLimit') &&
          !(byPressure.has(mediumId) ? values.nominalWorkingPressure : values.fillLimit),
        noDocuments: isOn('holdNoDocuments') && !values.documents,
      }),
    );
    return holds.length === 0 || isEnteredByRegulator ? approval : { autoAudit: 'held', holds };
  };
}

export const auditAutomatically: Effect = async (rows, context) => {
  const decide = await createAutomaticAudit(context, await loadRuleBook(context.db), rows);
  await applyUpdates(
    switchEntity(context, 'cylinder', AUTOMATIC_AUDITOR),
    rows.map((row) => ({ ...decide(row), id: row.id })),
  );
};
