/** Files a complaint from the public. This is the only write that needs no sign-in, so it has no page or action. */
import { normalizeIP } from '@fastify/rate-limit';
import { sql } from 'kysely';
import { compact, pick } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { caseKey } from '../../../engine/schema/letter-case.ts';
import type { Entity, Input } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import { saveReply } from '../../../engine/server/idempotency/record.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { refuse } from '../../../engine/server/write/admit-form.ts';
import { complete } from '../../../engine/server/write/admit.ts';
import { logWritten } from '../../../engine/server/write/describe.ts';
import { inTransaction } from '../../../engine/server/write/draft.ts';
import { draftFromForm } from '../../../engine/server/write/form-draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { saveAll } from '../../../engine/server/write/save.ts';
import { drawSerials } from '../../units/server/serials.ts';
import { COMPLAINTS_PAGE } from '../protocol.ts';
import { hashOf, receiptFor } from './receipts.ts';

export const MOST_AN_HOUR = 5;

const ASKED = ['cylinderBarcode', 'kind', 'content', 'phone'];

function inputsOf(entity: Entity): Input[] {
  return ASKED.map((name) => named(entity.fields, name)).map((field) => ({
    field,
    title: field.title,
    required: field.required ?? false,
  }));
}

/** Nobody would read a complaint in a division that has switched the page off. */
function expectHeard({ platform }: Context, division: string | undefined): void {
  if (catalogIn(platform, division).disabled.has(COMPLAINTS_PAGE))
    throw new Refusal('switchedOff', phrase('本地区没有开通网上投诉，请拨打 12315'));
}

/** Only stored complaints count toward the limit, so that a user can correct a rejected form freely. */
async function expectRoom({ db, now }: Context, network: string): Promise<void> {
  const recent = await rowsOf(
    db,
    sql`select from complaint where network = ${network} and time > ${now.toISOString()}::timestamptz - interval '1 hour'`,
  );
  if (recent.length >= MOST_AN_HOUR)
    throw new Refusal(
      'tooManyRequests',
      phrase('同一网络每小时最多提交 {limit} 次，请稍后再试，或拨打 12315', { limit: MOST_AN_HOUR }),
    );
}

/**
 * Finds the cylinder that has or had the barcode, and its station. A complaint about an unknown barcode goes to the
 * whole region.
 */
async function subjectOf({ db, catalog }: Context, barcode: string): Promise<Values> {
  const [subject] = await rowsOf<Values>(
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
  const entity = named(context.catalog.entities, 'complaint');
  const asked = pick(form, ASKED);
  const receipt = receiptFor(form.nonce, asked);
  const [receiptHash, network] = [hashOf(receipt), normalizeIP(context.address)];

  return inTransaction(context, entity, async (writing) => {
    if ((await storedWith(writing, entity.name, 'receiptHash', [receiptHash])).length > 0) return receipt;
    await expectRoom(writing, network);
    const draft = await draftFromForm(writing, inputsOf(entity), asked);
    const { values } = draft;
    const cylinderBarcode = String(values.cylinderBarcode ?? '');
    const subject = await subjectOf(writing, cylinderBarcode);
    expectHeard(writing, subject.divisionCode as string | undefined);

    const series = `TS${dayOf(writing.now).slice(0, 4)}`;
    const [serial] = await drawSerials(writing.db, series, 1);
    const complaintNo = series + String(serial).padStart(6, '0');
    Object.assign(values, subject, { cylinderBarcode, complaintNo, receiptHash, network });
    await complete(writing, [draft]);
    refuse(writing, 'invalid', draft.problems);
    await logWritten(writing, compact(await saveAll(writing, [draft])), {
      action: 'complaint',
      place: entity.title,
      deed: '提交',
    });
    return saveReply(receipt, writing);
  });
}
