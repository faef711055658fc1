/** Files a complaint from the public. This is the only write that needs no sign-in, so it has no page or action. */
import { pick } from 'lodash-es';
import {
  applySaveRules,
  caseKey,
  catalogFor,
  type Context,
  draftFromForm,
  type Entity,
  findStoredRows,
  getOrThrow,
  type Input,
  inWriteTransaction,
  msg,
  networkOf,
  queryRows,
  RequestError,
  saveAndLog,
  saveReply,
  sql,
  throwIfProblems,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import { COMPLAINTS_PAGE } from '../protocol.ts';
import { hashReceipt, buildReceipt } from './receipts.ts';

const MAX_PER_HOUR = 5;

const FORM_FIELDS = ['cylinderBarcode', 'kind', 'content', 'phone'];

function buildFormInputs(entity: Entity): Input[] {
  return FORM_FIELDS.map((name) => getOrThrow(entity.fields, name)).map((field) => ({
    field,
    title: field.title,
    required: field.required ?? false,
  }));
}

/** Nobody would read a complaint in a division that has switched the page off. */
function assertComplaintsEnabled({ runtime }: Context, division: string | undefined): void {
  if (catalogFor(runtime, division).disabled.has(COMPLAINTS_PAGE))
    throw new RequestError('switchedOff', msg('本地区没有开通网上投诉，请拨打 12315'));
}

/** Only stored complaints count toward the limit, so that a user can correct a rejected form freely. */
async function assertUnderRateLimit({ db, now }: Context, network: string): Promise<void> {
  const recent = await queryRows(
    db,
    sql`select from complaint where network = ${network} and time > ${now.toISOString()}::timestamptz - interval '1 hour'`,
  );
  if (recent.length >= MAX_PER_HOUR)
    throw new RequestError(
      'tooManyRequests',
      msg('同一网络每小时最多提交 {limit} 次，请稍后再试，或拨打 12315', { limit: MAX_PER_HOUR }),
    );
}

/**
 * Finds the cylinder that has or had the barcode, and its station. A complaint about an unknown barcode goes to the
 * whole region.
 */
async function findComplaintSubject({ db, catalog }: Context, barcode: string): Promise<Values> {
  const [subject] = await queryRows<Values>(
    db,
    sql`
    select id as "cylinderId", station_id as "stationId", division_code as "divisionCode" from cylinder
    where id = coalesce(
      (select id from cylinder where upper(barcode) = ${caseKey(barcode)} order by barcode = ${barcode} desc, id limit 1),
      (select cylinder_id from cylinder_past where upper(barcode) = ${caseKey(barcode)} order by id desc limit 1))`,
  );
  return subject ?? { divisionCode: catalog.region.code };
}

/** Stores the complaint and returns its receipt code. */
export function fileComplaint(context: Context, form: Partial<Record<string, string>>): Promise<string> {
  const entity = getOrThrow(context.catalog.entities, 'complaint');
  const submitted = pick(form, FORM_FIELDS);
  const receipt = buildReceipt(form.nonce, submitted);
  const [receiptHash, network] = [hashReceipt(receipt), networkOf(context.address)];

  return inWriteTransaction(context, entity, async (transaction) => {
    if (
      (
        await findStoredRows(
          withoutScope(transaction, 'a receipt is unique across all complaints'),
          entity.name,
          'receiptHash',
          [receiptHash],
        )
      ).length > 0
    )
      return receipt;
    await assertUnderRateLimit(transaction, network);
    const draft = await draftFromForm(transaction, buildFormInputs(entity), submitted);
    const { values } = draft;
    const cylinderBarcode = String(values.cylinderBarcode ?? '');
    const subject = await findComplaintSubject(transaction, cylinderBarcode);
    assertComplaintsEnabled(transaction, subject.divisionCode as string | undefined);

    Object.assign(values, subject, { cylinderBarcode, receiptHash, network });
    await applySaveRules(transaction, [draft]);
    throwIfProblems(transaction, 'invalid', draft.problems);
    await saveAndLog(transaction, [draft], {
      action: 'complaint',
      pageTitle: entity.title,
      auditAction: '提交',
    });
    return saveReply(receipt, transaction);
  });
}
