/** Decides which applications for a new cylinder are approved automatically. */
import { sql } from 'kysely';
import { filter, map, memoize, pickBy } from 'lodash-es';
import { formatInstant, monthOf } from '../../../engine/schema/calendar.ts';
import { inForce } from '../../../engine/schema/division.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import type { Writing } from '../../../engine/server/write/draft.ts';
import { revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { APPROVAL } from '../codes.ts';
import { AUTOMATIC, parameterIn } from './lookup.ts';
import { rejectedBefore } from './rejections.ts';
import { loadRuleBook, type RuleBook } from './rule-book.ts';

/** Returns a function that approves or holds one of these applications, by the settings of its cylinder's division. */
export async function automaticAudit(
  writing: Writing,
  book: RuleBook,
  applications: Values[],
): Promise<(values: Values) => Values> {
  const doubtful = new Set(map(await storedWith(writing, 'vendor', 'needsReview', [true]), 'id'));
  const regulators = await rowsOf<{ divisionCode: string; name: string }>(
    writing.db,
    sql`select division_code as "divisionCode", regulator_name as name from regulator`,
  );
  const wasRejected = await rejectedBefore(writing.db, applications);
  const byPressure = new Set<unknown>(map(filter(book.kinds, 'byPressure'), 'mediumId'));
  const [thisMonth, auditTime] = [monthOf(writing.now), formatInstant(writing.now)];
  const settingsIn = memoize((division: string) => ({
    isOn: memoize((name: string) => parameterIn(writing, division, name) === true),
    approval: {
      approvalStatus: APPROVAL.approved,
      autoAudit: 'approved',
      holds: null,
      auditRegulatorName: inForce(regulators, division).at(-1)?.name,
      auditPersonName: AUTOMATIC,
      auditTime,
    },
  }));
  // A cylinder that a regulator enters needs no approval.
  const isOfficial = writing.caller.kind === 'regulator' && writing.action?.transition === undefined;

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
        unknownVendor: isOn('holdUnknownVendor') && (Number(vendorId) < 0 || doubtful.has(Number(vendorId))),
        noLimit:
          isOn('holdNoLimit') &&
          !(byPressure.has(mediumId) ? values.nominalWorkingPressure : values.fillLimit),
        noDocuments: isOn('holdNoDocuments') && !values.documents,
      }),
    );
    return holds.length === 0 || isOfficial ? approval : { autoAudit: 'held', holds };
  };
}

export const auditAutomatically: Effect = async (rows, writing) => {
  const decide = await automaticAudit(writing, await loadRuleBook(writing.db), rows);
  await revise(
    turnTo(writing, 'cylinder', AUTOMATIC),
    rows.map((row) => ({ ...decide(row), id: row.id })),
  );
};
