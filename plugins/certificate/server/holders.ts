/** Identifies a certificate's holder by the application's credit code or identity number, and never by the name. */
import { keyBy, map, pick, some, uniqBy } from 'lodash-es';
import type { Row } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { type Draft, isSound, type Writing } from '../../../engine/server/write/draft.ts';
import { revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { APPROVAL } from '../../archive/codes.ts';
import { userUnitFor } from '../../units/server/user-units.ts';

const toUserUnits = (writing: Writing): Writing => turnTo(writing, 'department', '使用登记申请');

async function unitsOf(writing: Writing, ids: unknown[]): Promise<Record<string, Row>> {
  return keyBy(await storedWith(writing, 'department', 'id', ids), 'id');
}

/** A user may correct their own number with a regulator's approval, but may never take another user's. */
async function checkOwnCode(
  { values, problems, warnings }: Draft,
  unit: Row,
  writing: Writing,
): Promise<void> {
  const field = 'partyCode';
  if ((await storedWith(writing, 'department', field, [values.partyCode])).length > 0)
    problems.push({ field, message: phrase('这个号码已属于另一个使用单位') });
  else if (unit.partyCode) warnings.push({ field, message: phrase('与已登记的号码不同，发证后以这个为准') });
}

/**
 * If a station filed the vehicle under another user with the same name, it moves to the right user unit when it is
 * certified.
 */
export async function identifyHolders(drafts: Draft[], writing: Writing): Promise<void> {
  const units = await unitsOf(writing, map(drafts, 'values.departmentId'));
  const loginOf = ({ values }: Draft): string => String(values.applyLogin ?? writing.caller.login);
  const applicants = await storedWith(writing, 'account', 'loginCode', drafts.map(loginOf));
  for (const draft of drafts) {
    const { values } = draft;
    const unit = units[Number(values.departmentId)] as Row;
    if (unit.partyCode === values.partyCode) continue;
    const isIssuing = values.state === APPROVAL.approved;
    let { id } = unit;
    if (some(applicants, { loginCode: loginOf(draft), departmentId: id }))
      await checkOwnCode(draft, unit, writing);
    else {
      const claim = pick(values, 'stationId', 'departmentId', 'partyCode');
      id = await userUnitFor(draft, claim, writing, { isAdding: isIssuing });
    }
    if (!isIssuing || !isSound(draft)) continue;
    values.departmentId = id;
    // The number is saved at once, because the next application in the batch may be from a user with the same name.
    await revise(toUserUnits(writing), [{ id, partyCode: values.partyCode }]);
  }
}

/**
 * Copies contact details for the list of applicants. They go only to a unit that has the application's number, or no
 * number yet.
 */
export async function keepContacts(writing: Writing, rows: Row[]): Promise<void> {
  const units = await unitsOf(writing, map(rows, 'departmentId'));
  const own = rows.filter(
    ({ departmentId, partyCode }) => (units[Number(departmentId)]?.partyCode ?? partyCode) === partyCode,
  );
  const contacts = uniqBy(own, 'departmentId').map((row) => ({
    ...pick(row, 'partyCode', 'address', 'securityAdmin', 'mobilePhone'),
    id: Number(row.departmentId),
  }));
  await revise(toUserUnits(writing), contacts);
}
