/** Checks whether an institution is approved to inspect. A field that the regulator left empty sets no limit. */
import { find } from 'lodash-es';
import {
  type Context,
  dayOf,
  type FieldProblem,
  findStoredRows,
  type Message,
  msg,
  type Values,
  withoutScope,
} from 'qiping/plugin';

function validateApproval(
  { name, isValid, approvalExpiry, approvalScope }: Values,
  subject: number,
  today: string,
): Message | undefined {
  const values = { name: String(name), day: String(approvalExpiry) };
  if (!isValid) return msg('{name}已停用，不能录入检验', values);
  if (approvalExpiry && values.day < today) return msg('{name}的核准已于 {day} 到期，不能录入检验', values);
  if (approvalScope && !String(approvalScope).includes(String(subject)))
    return msg('{name}的核准范围不包括这类设备', values);
  return undefined;
}

/** Reads these institutions once, and returns a function that says why one of them may not inspect a category today. */
export async function loadApprovalValidator(
  context: Context,
  institutionIds: unknown[],
): Promise<(institutionId: unknown, subject: unknown) => FieldProblem | undefined> {
  const institutions = await findStoredRows(
    withoutScope(context, "the rule needs the institution's approval"),
    'institution',
    'id',
    institutionIds,
  );
  return (institutionId, subject) => {
    const institution = find(institutions, { id: Number(institutionId) });
    const message = institution && validateApproval(institution, Number(subject), dayOf(context.now));
    return message && { message, isConflict: true };
  };
}
