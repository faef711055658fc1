/** Signatures on inspection reports, and the link from an inspection to its batch report. */
import { filter, map, uniq } from 'lodash-es';
import {
  acquireAdvisoryLock,
  type Draft,
  type Effect,
  findStoredRows,
  sql,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';

const SIGNERS = ['inspector', 'auditor', 'approver'];

/** A report keeps the signature image that its signer had at the moment of signing. */
export async function addSignatures(drafts: Draft[], context: WriteContext): Promise<void> {
  const own = context.action?.transition
    ? await findStoredRows(withoutScope(context, "the signature is the caller's own"), 'signature', 'login', [
        context.caller.login,
      ])
    : [];
  for (const draft of filter(drafts, 'before')) {
    const { values } = draft;
    const picture = own.find(({ institutionId }) => institutionId === values.institutionId)?.picture ?? null;
    for (const signer of SIGNERS) {
      const isSigning = context.action?.transition?.stamps?.[`${signer}Time`] !== undefined;
      if (isSigning || !values[`${signer}Time`]) values[`${signer}Signature`] = isSigning ? picture : null;
    }
  }
}

/** Links each inspection to its institution's report with the same number, whichever was entered first. */
export const fileUnderReports: Effect = async (rows, { db }) => {
  await acquireAdvisoryLock(db, 'inspection');
  await sql`
    with filed as (
      select inspection.id, report.id as report_id
      from inspection left join inspection_report report using (institution_id, report_code)
      where report_code = any (${uniq(map(rows, 'reportCode'))}::text[]) and inspection.report_id is distinct from report.id)
    update inspection set report_id = filed.report_id from filed where filed.id = inspection.id`.execute(db);
};
