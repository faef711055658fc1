/** Checks whether an institution is approved to inspect. A field that the regulator left empty sets no limit. */
import { find } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { type Phrase, phrase } from '../../../engine/schema/phrase.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Remark } from '../../../engine/server/write/draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';

/** The code for vessels in an approval's scope, next to the codes of the cylinder categories. */
export const VESSELS = 4;

function faultIn(
  { name, isValid, approvalExpiry, approvalScope }: Values,
  subject: number,
  today: string,
): Phrase | undefined {
  const values = { name: String(name), day: String(approvalExpiry) };
  if (!isValid) return phrase('{name}已停用，不能录入检验', values);
  if (approvalExpiry && values.day < today)
    return phrase('{name}的核准已于 {day} 到期，不能录入检验', values);
  if (approvalScope && !String(approvalScope).includes(String(subject)))
    return phrase('{name}的核准范围不包括这类设备', values);
  return undefined;
}

/** Reads these institutions once, and returns a function that says why one of them may not inspect a category today. */
export async function approvalsOf(
  context: Context,
  institutionIds: unknown[],
): Promise<(institutionId: unknown, subject: unknown) => Remark | undefined> {
  const institutions = await storedWith(context, 'institution', 'id', institutionIds);
  return (institutionId, subject) => {
    const institution = find(institutions, { id: Number(institutionId) });
    const message = institution && faultIn(institution, Number(subject), dayOf(context.now));
    return message && { message, isConflict: true };
  };
}
