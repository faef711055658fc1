/** A station's application to insure cylinders, which becomes a policy when the insurer accepts it. */
import { compact, filter, map, uniq, uniqBy } from 'lodash-es';
import {
  changesAny,
  CodeIndex,
  dayOf,
  type Draft,
  type Effect,
  entersState,
  type EntityRow,
  type FieldProblem,
  findStoredRows,
  insertUnchecked,
  type Message,
  monthOf,
  msg,
  queryRows,
  RequestError,
  type SaveRule,
  shiftDay,
  splitCodes,
  sql,
  tooManyRows,
  validationMessage,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, parseBarcode, STATUS } from '../../archive/index.ts';
import {
  cylinderConflict,
  findCylindersInScope,
  notInArchiveMessage,
  validateCylinderStatus,
} from '../../archive/server/index.ts';
import { findPremium, lastDayOfCover, sumPremiums } from '../premium.ts';

const MAX_CYLINDERS = 10_000;
/** Enough to renew a year's policy on its first day. */
const MAX_DAYS_AHEAD = 366;
/** An error message lists at most this many invalid barcodes. */
const MAX_LISTED_PROBLEMS = 10;

const ALREADY_COVERED = '{barcode} 在这段时间已有保单或待承保的申请 {number}';

type Cylinder = EntityRow<'cylinder'>;
type Policy = EntityRow<'policy'>;

interface Quote {
  covered: { cylinder: Cylinder; premium: number }[];
  faults: Message[];
}

/** Finds the cylinders that another policy, or their owner's pending application, covers on any of the same days. */
async function findOverlappingCover(
  { db }: WriteContext,
  { id = 0, stationId, startDate, expiry }: Policy,
  cylinders: Cylinder[],
): Promise<Map<number, string>> {
  const rows = await queryRows<{ id: number; number: string }>(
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
function validateInsurable(
  context: WriteContext,
  cylinder: Cylinder,
  { stationId, startDate }: Policy,
): FieldProblem | undefined {
  const statusProblem = validateCylinderStatus(context, cylinder, [STATUS.normal], stationId);
  const month = cylinder.scrapDate;
  if (statusProblem || (month >= startDate.slice(0, 7) && month >= monthOf(context.now)))
    return statusProblem;
  return cylinderConflict(cylinder, '{barcode} 的使用年限到 {month} 为止，不能投保', { month });
}

async function buildQuote(context: WriteContext, values: Policy): Promise<Quote> {
  const barcodes = uniq(splitCodes(values.barcodes).map((text) => parseBarcode(text, context.catalog)));
  if (barcodes.length > MAX_CYLINDERS) return { covered: [], faults: [tooManyRows(MAX_CYLINDERS).phrase] };
  const own = filter(await findCylindersInScope(context, 'barcode', barcodes), {
    stationId: values.stationId,
  });
  const byBarcode = new CodeIndex(own, (row) => row.barcode);
  const rates = filter(
    await findStoredRows(
      withoutScope(context, "the premium follows the insurer's rates"),
      'insuranceRate',
      'productId',
      [values.productId],
    ),
    { months: values.months },
  );
  const overlapping = await findOverlappingCover(context, values, own);
  const result: Quote = { covered: [], faults: barcodes.length > 0 ? [] : [validationMessage('required')] };
  for (const barcode of uniqBy(barcodes, (each) => byBarcode.get(each) ?? each)) {
    const cylinder = byBarcode.get(barcode);
    const [premium, number] = [
      findPremium(cylinder?.spec ?? null, rates),
      overlapping.get(cylinder?.id ?? 0),
    ];
    const problem = cylinder
      ? validateInsurable(context, cylinder, values)?.message
      : notInArchiveMessage(barcode);
    if (problem || !cylinder) result.faults.push(problem as Message);
    else if (number) result.faults.push(msg(ALREADY_COVERED, { barcode, number }));
    else if (premium === undefined)
      result.faults.push(
        msg('{barcode} 的规格 {spec} 没有 {months} 个月的费率', {
          barcode,
          spec: cylinder.spec ?? '-',
          months: values.months,
        }),
      );
    else result.covered.push({ cylinder, premium });
  }
  return result;
}

async function priceApplication(
  context: WriteContext,
  { values, problems, warnings }: Draft<Policy>,
): Promise<void> {
  const [product] = await findStoredRows(
    withoutScope(context, 'a policy states the terms of its product'),
    'insuranceProduct',
    'id',
    [values.productId],
  );
  values.expiry = lastDayOfCover(values.startDate, values.months);
  if (!product?.isValid) problems.push({ field: 'productId', message: msg('已经停售') });
  if (values.startDate < dayOf(context.now))
    problems.push({ field: 'startDate', message: msg('不能早于今天') });
  const latest = shiftDay(dayOf(context.now), { days: MAX_DAYS_AHEAD });
  if (values.startDate > latest)
    problems.push({ field: 'startDate', message: msg('不能晚于 {day}', { day: latest }) });
  const { covered, faults } = await buildQuote(context, values);
  if (faults.length > 0)
    problems.push({
      field: 'barcodes',
      message: msg('{faults}（共 {count} 处）', {
        faults: faults.slice(0, MAX_LISTED_PROBLEMS),
        count: faults.length,
      }),
    });
  const premium = sumPremiums(map(covered, 'premium'));
  Object.assign(values, { premium, coverAmount: product?.coverAmount, terms: product?.terms });
  warnings.push({
    message: msg('{count} 只气瓶，保费合计 {premium} 元', {
      count: covered.length,
      premium: premium.toFixed(2),
    }),
    isOutcome: true,
  });
  const lastMonth = values.expiry.slice(0, 7);
  const ending = covered.filter(({ cylinder }) => cylinder.scrapDate < lastMonth).length;
  if (ending > 0)
    warnings.push({ message: msg('其中 {count} 只在保险期间内达到使用年限', { count: ending }) });
}

/** An application is priced whenever it is submitted or edited, and keeps that price until it is decided. */
const needsPricing = (draft: Draft<Policy>): boolean =>
  entersState(draft, APPROVAL.pending) || changesAny(draft, 'barcodes', 'productId', 'startDate', 'months');

/** Checks again before approval, because the cylinders and other policies may have changed since the application. */
async function validateCover(context: WriteContext, values: Policy): Promise<FieldProblem | undefined> {
  const { id, applicationNo, expiry } = values;
  if (expiry < dayOf(context.now))
    return { message: msg('{number} 的保险期间已经过去', { number: applicationNo }) };
  const cylinders = await findStoredRows(
    withoutScope(context, 'a policy lists all its cylinders'),
    'cylinder',
    'id',
    map(
      await findStoredRows(
        withoutScope(context, 'a policy lists all its cylinders'),
        'coverage',
        'policyId',
        [id],
      ),
      'cylinderId',
    ),
  );
  const overlapping = await findOverlappingCover(context, values, cylinders);
  const faults = cylinders.map((cylinder) => {
    const number = overlapping.get(cylinder.id);
    return (
      validateInsurable(context, cylinder, values) ??
      (number && cylinderConflict(cylinder, ALREADY_COVERED, { number }))
    );
  });
  return compact(faults)[0];
}

/** A policy keeps the names that it was issued with. */
async function readIssuedNames(context: WriteContext, { stationId, productId }: Policy): Promise<Values> {
  const [station] = await findStoredRows(
    withoutScope(context, 'a policy names both parties'),
    'station',
    'id',
    [stationId],
  );
  const [product] = await findStoredRows(
    withoutScope(context, 'a policy states the terms of its product'),
    'insuranceProduct',
    'id',
    [productId],
  );
  const [insurer] = await findStoredRows(
    withoutScope(context, 'a policy names both parties'),
    'insurer',
    'id',
    [product?.insurerId],
  );
  return {
    issuedStationName: station?.name,
    issuedProductName: product?.name,
    issuedInsurerName: insurer?.name,
  };
}

export const policyRule: SaveRule<Policy> = async (drafts, context) => {
  for (const draft of drafts) {
    const { values } = draft;
    if (needsPricing(draft)) await priceApplication(context, draft);
    if (!entersState(draft, APPROVAL.approved)) continue;
    draft.problems.push(...compact([await validateCover(context, values)]));
    values.policyNo ??= values.applicationNo;
    Object.assign(values, await readIssuedNames(context, values));
  }
};

export const listCovered: Effect<Policy> = async (_, context, drafts) => {
  for (const { values } of drafts.filter(needsPricing)) {
    const { covered, faults } = await buildQuote(context, values);
    // Two applications that are resubmitted together can only be checked against each other at this point.
    if (faults[0]) throw new RequestError('conflict', faults[0]);
    await sql`delete from coverage where policy_id = ${values.id}`.execute(context.db);
    await insertUnchecked(
      context,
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
