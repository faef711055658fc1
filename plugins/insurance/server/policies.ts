/** A station's application to insure cylinders, which becomes a policy when the insurer accepts it. */
import { sql } from 'kysely';
import { compact, filter, map, uniq, uniqBy } from 'lodash-es';
import { dayOf, monthOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { complaint } from '../../../engine/schema/form-schema.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { CodeIndex } from '../../../engine/schema/letter-case.ts';
import { type Phrase, phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { Refusal, tooManyAtOnce } from '../../../engine/server/refusal.ts';
import {
  type Draft,
  entersState,
  type Remark,
  touches,
  type Writing,
} from '../../../engine/server/write/draft.ts';
import { addRows, storedWith } from '../../../engine/server/write/revise.ts';
import { codesIn } from '../../../engine/server/write/submission.ts';
import { APPROVAL, STATUS } from '../../archive/codes.ts';
import { barcodeIn } from '../../archive/label.ts';
import { faultInStanding, inTheWay, notInArchive, ownCylinders } from '../../archive/server/lookup.ts';
import { drawSerials } from '../../units/server/serials.ts';
import { expiryOf, premiumFor, type Rate, totalOf } from '../premium.ts';

const MOST_CYLINDERS = 10_000;
/** Enough to renew a year's policy on its first day. */
const MOST_DAYS_AHEAD = 366;
/** An error message lists at most this many invalid barcodes. */
const MOST_NAMED = 10;

const ALREADY_COVERED = '{barcode} 在这段时间已有保单或待承保的申请 {number}';

interface Quote {
  covered: { cylinder: Row; premium: number }[];
  faults: Phrase[];
}

/** Finds the cylinders that another policy, or their owner's pending application, covers on any of the same days. */
async function coveredElsewhere(
  { db }: Writing,
  { id = 0, stationId, startDate, expiry }: Values,
  cylinders: Row[],
): Promise<Map<number, string>> {
  const rows = await rowsOf<{ id: number; number: string }>(
    db,
    sql`
    select cylinder_id as id, coalesce(policy_no, application_no) as number from coverage join policy on policy.id = policy_id
    where cylinder_id = any (${map(cylinders, 'id')}::bigint[]) and policy.id <> ${id}
      and (state = ${APPROVAL.approved} or state = ${APPROVAL.pending} and station_id = ${stationId})
      and start_date <= ${expiry}::date and expiry >= ${startDate}::date`,
  );
  return new Map(rows.map((row) => [row.id, row.number]));
}

/**
 * A cylinder can be insured only if it is in use, and its service life lasts until today and until the start of the
 * cover.
 */
function faultInCylinder(
  writing: Writing,
  cylinder: Row,
  { stationId, startDate }: Values,
): Remark | undefined {
  const standing = faultInStanding(writing, cylinder, [STATUS.normal], stationId);
  const month = String(cylinder.scrapDate);
  if (standing || (month >= String(startDate).slice(0, 7) && month >= monthOf(writing.now))) return standing;
  return inTheWay(cylinder, '{barcode} 的使用年限到 {month} 为止，不能投保', { month });
}

async function quote(writing: Writing, values: Values): Promise<Quote> {
  const barcodes = uniq(codesIn(values.barcodes).map((text) => barcodeIn(text, writing.catalog)));
  if (barcodes.length > MOST_CYLINDERS)
    return { covered: [], faults: [tooManyAtOnce(MOST_CYLINDERS).phrase] };
  const own = filter(await ownCylinders(writing, 'barcode', barcodes), { stationId: values.stationId });
  const byBarcode = new CodeIndex(own, (row) => row.barcode);
  const rates = filter(await storedWith(writing, 'insuranceRate', 'productId', [values.productId]), {
    months: values.months,
  }) as unknown as Rate[];
  const taken = await coveredElsewhere(writing, values, own);
  const result: Quote = { covered: [], faults: barcodes.length > 0 ? [] : [complaint('required')] };
  for (const barcode of uniqBy(barcodes, (each) => byBarcode.get(each) ?? each)) {
    const cylinder = byBarcode.get(barcode);
    const [premium, number] = [
      premiumFor((cylinder?.spec ?? null) as string | null, rates),
      taken.get(cylinder?.id ?? 0),
    ];
    const fault = cylinder ? faultInCylinder(writing, cylinder, values)?.message : notInArchive(barcode);
    if (fault || !cylinder) result.faults.push(fault as Phrase);
    else if (number) result.faults.push(phrase(ALREADY_COVERED, { barcode, number }));
    else if (premium === undefined)
      result.faults.push(
        phrase('{barcode} 的规格 {spec} 没有 {months} 个月的费率', {
          barcode,
          spec: String(cylinder.spec ?? '-'),
          months: Number(values.months),
        }),
      );
    else result.covered.push({ cylinder, premium });
  }
  return result;
}

async function price(writing: Writing, { values, problems, warnings }: Draft): Promise<void> {
  const [product] = await storedWith(writing, 'insuranceProduct', 'id', [values.productId]);
  values.expiry = expiryOf(String(values.startDate), Number(values.months));
  if (!product?.isValid) problems.push({ field: 'productId', message: phrase('已经停售') });
  if (String(values.startDate) < dayOf(writing.now))
    problems.push({ field: 'startDate', message: phrase('不能早于今天') });
  const latest = shiftDay(dayOf(writing.now), { days: MOST_DAYS_AHEAD });
  if (String(values.startDate) > latest)
    problems.push({ field: 'startDate', message: phrase('不能晚于 {day}', { day: latest }) });
  const { covered, faults } = await quote(writing, values);
  if (faults.length > 0)
    problems.push({
      field: 'barcodes',
      message: phrase('{faults}（共 {count} 处）', {
        faults: faults.slice(0, MOST_NAMED),
        count: faults.length,
      }),
    });
  const premium = totalOf(map(covered, 'premium'));
  Object.assign(values, { premium, coverAmount: product?.coverAmount, terms: product?.terms });
  warnings.push({
    message: phrase('{count} 只气瓶，保费合计 {premium} 元', {
      count: covered.length,
      premium: premium.toFixed(2),
    }),
  });
  const lastMonth = String(values.expiry).slice(0, 7);
  const ending = covered.filter(({ cylinder }) => String(cylinder.scrapDate) < lastMonth).length;
  if (ending > 0)
    warnings.push({ message: phrase('其中 {count} 只在保险期间内达到使用年限', { count: ending }) });
}

/** An application is priced whenever it is submitted or edited, and keeps that price until it is decided. */
const isPriced = (draft: Draft): boolean =>
  entersState(draft, APPROVAL.pending) || touches(draft, 'barcodes', 'productId', 'startDate', 'months');

/** Checks again before approval, because the cylinders and other policies may have changed since the application. */
async function faultInCover(writing: Writing, values: Values): Promise<Remark | undefined> {
  const { id, applicationNo, expiry } = values;
  if (String(expiry) < dayOf(writing.now))
    return { message: phrase('{number} 的保险期间已经过去', { number: String(applicationNo) }) };
  const cylinders = await storedWith(
    writing,
    'cylinder',
    'id',
    map(await storedWith(writing, 'coverage', 'policyId', [id]), 'cylinderId'),
  );
  const taken = await coveredElsewhere(writing, values, cylinders);
  const faults = cylinders.map((cylinder) => {
    const number = taken.get(cylinder.id);
    return (
      faultInCylinder(writing, cylinder, values) ??
      (number && inTheWay(cylinder, ALREADY_COVERED, { number }))
    );
  });
  return compact(faults)[0];
}

/** A policy keeps the names that it was issued with. */
async function issuedNames(writing: Writing, { stationId, productId }: Values): Promise<Values> {
  const [station] = await storedWith(writing, 'station', 'id', [stationId]);
  const [product] = await storedWith(writing, 'insuranceProduct', 'id', [productId]);
  const [insurer] = await storedWith(writing, 'insurer', 'id', [product?.insurerId]);
  return {
    issuedStationName: station?.name,
    issuedProductName: product?.name,
    issuedInsurerName: insurer?.name,
  };
}

export const policyRule: SaveRule = async (drafts, writing) => {
  const series = `TB${dayOf(writing.now).slice(0, 4)}`;
  for (const draft of drafts) {
    const { values } = draft;
    if (isPriced(draft)) await price(writing, draft);
    values.applicationNo ??= series + String((await drawSerials(writing.db, series, 1))[0]).padStart(6, '0');
    if (!entersState(draft, APPROVAL.approved)) continue;
    draft.problems.push(...compact([await faultInCover(writing, values)]));
    values.policyNo ??= values.applicationNo;
    Object.assign(values, await issuedNames(writing, values));
  }
};

export const listCovered: Effect = async (_, writing, drafts) => {
  for (const { values } of drafts.filter(isPriced)) {
    const { covered, faults } = await quote(writing, values);
    // Two applications that are resubmitted together can only be checked against each other at this point.
    if (faults[0]) throw new Refusal('conflict', faults[0]);
    await sql`delete from coverage where policy_id = ${values.id}`.execute(writing.db);
    await addRows(
      writing,
      'coverage',
      covered.map(({ cylinder, premium }) => ({
        cylinderId: cylinder.id,
        insuredBarcode: cylinder.barcode,
        spec: cylinder.spec,
        premium,
        policyId: values.id,
      })),
    );
  }
};
