/** Identifies a certificate's holder by the application's credit code or identity number, and never by the name. */
import { keyBy, map, pick, some, uniqBy } from 'lodash-es';
import {
  applyUpdates,
  type Draft,
  type EntityRow,
  findStoredRows,
  isValidDraft,
  msg,
  switchEntity,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL } from '../../archive/index.ts';
import { resolveUserUnit } from '../../archive/server/index.ts';

const userUnitContext = (context: WriteContext): WriteContext =>
  switchEntity(context, 'department', '使用登记申请');

async function readUserUnits(context: WriteContext, ids: unknown[]): Promise<Record<string, EntityRow>> {
  return keyBy(
    await findStoredRows(
      withoutScope(context, 'a holder may be registered by another unit'),
      'department',
      'id',
      ids,
    ),
    'id',
  );
}

/** A user may correct their own number with a regulator's approval, but may never take another user's. */
async function checkOwnCode(
  { values, problems, warnings }: Draft,
  unit: EntityRow,
  context: WriteContext,
): Promise<void> {
  const field = 'partyCode';
  if (
    (
      await findStoredRows(
        withoutScope(context, 'a holder may be registered by another unit'),
        'department',
        field,
        [values.partyCode],
      )
    ).length > 0
  )
    problems.push({ field, message: msg('这个号码已属于另一个使用单位') });
  else if (unit.partyCode) warnings.push({ field, message: msg('与已登记的号码不同，发证后以这个为准') });
}

/**
 * If a station filed the vehicle under another user with the same name, it moves to the right user unit when it is
 * certified.
 */
export async function identifyHolders(drafts: Draft[], context: WriteContext): Promise<void> {
  const units = await readUserUnits(context, map(drafts, 'values.departmentId'));
  const loginOf = ({ values }: Draft): string => String(values.applyLogin ?? context.caller.login);
  const applicants = await findStoredRows(
    withoutScope(context, "the applicant's account names the holder"),
    'account',
    'loginCode',
    drafts.map(loginOf),
  );
  for (const draft of drafts) {
    const { values } = draft;
    const unit = units[Number(values.departmentId)] as EntityRow;
    if (unit.partyCode === values.partyCode) continue;
    const isIssuing = values.state === APPROVAL.approved;
    let { id } = unit;
    if (some(applicants, { loginCode: loginOf(draft), departmentId: id }))
      await checkOwnCode(draft, unit, context);
    else {
      const userIdentity = pick(values, 'stationId', 'departmentId', 'partyCode');
      id = await resolveUserUnit(draft, userIdentity, context, { isAdding: isIssuing });
    }
    if (!isIssuing || !isValidDraft(draft)) continue;
    values.departmentId = id;
    // The number is saved at once, because the next application in the batch may be from a user with the same name.
    await applyUpdates(userUnitContext(context), [{ id, partyCode: values.partyCode }]);
  }
}

/**
 * Copies contact details for the list of applicants. They go only to a unit that has the application's number, or no
 * number yet.
 */
export async function saveContactDetails(context: WriteContext, rows: EntityRow[]): Promise<void> {
  const units = await readUserUnits(context, map(rows, 'departmentId'));
  const own = rows.filter(
    ({ departmentId, partyCode }) => (units[Number(departmentId)]?.partyCode ?? partyCode) === partyCode,
  );
  const contacts = uniqBy(own, 'departmentId').map((row) => ({
    ...pick(row, 'partyCode', 'address', 'securityAdmin', 'mobilePhone'),
    id: Number(row.departmentId),
  }));
  await applyUpdates(userUnitContext(context), contacts);
}
