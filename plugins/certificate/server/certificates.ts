/** The rules that take a vehicle's application through to its certificate. */
import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { compact, filter, find, groupBy, isEqual, keyBy, map, omit, pick, uniqBy } from 'lodash-es';
import { dayOf, monthOf } from '../../../engine/schema/calendar.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { placeholdersOf } from '../../../engine/schema/protocol.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { refuseMasks } from '../../../engine/server/write/admit.ts';
import {
  type Draft,
  entersState,
  faultInDay,
  isSound,
  touches,
  type Writing,
} from '../../../engine/server/write/draft.ts';
import { revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { APPROVAL, VEHICLE } from '../../archive/codes.ts';
import { ownCylinders, parameterIn } from '../../archive/server/lookup.ts';
import { SERIAL, seriesOf } from '../number.ts';
import { identifyHolders, keepContacts } from './holders.ts';
import { addEntries, entryMaker, faultInMounted, isInUse, mountedFor } from './mounted.ts';
import { drawNumbers } from './serials.ts';

/** Takes the user unit from the cylinders with that plate in the caller's scope. */
async function findOwners(drafts: Draft[], writing: Writing): Promise<void> {
  const own = await ownCylinders(
    writing,
    'plateNum',
    drafts.map(({ values }) => String(values.plateNum)),
  );
  const departments = await storedWith(writing, 'department', 'id', map(own, 'departmentId'));
  for (const { values, problems } of drafts) {
    const plate = String(values.plateNum);
    const [first, other] = uniqBy(
      filter(own, { plateNum: plate, category: VEHICLE }).filter(isInUse),
      'departmentId',
    );
    const department = find(departments, { id: Number(first?.departmentId) });
    if (!first)
      problems.push({
        field: 'plateNum',
        message: phrase('{plate} 没有在用的气瓶档案，或不在您的权限范围内', { plate }),
      });
    else if (other || !department)
      problems.push({
        field: 'plateNum',
        message: phrase('{plate} 的气瓶须登记在同一个使用单位名下', { plate }),
      });
    else
      Object.assign(values, {
        departmentId: department.id,
        useCompanyName: department.name,
        ...pick(first, 'stationId', 'divisionCode'),
      });
  }
}

/** Blocks the approval if the vehicle's cylinders have changed since the application. */
async function refuseChanged(
  drafts: Draft[],
  mountedOn: (application: Values) => Row[],
  writing: Writing,
): Promise<void> {
  const listed = groupBy(
    await storedWith(writing, 'certifiedCylinder', 'certificateId', map(drafts, 'values.id')),
    'certificateId',
  );
  const entryOf = await entryMaker(
    writing,
    drafts.flatMap(({ values }) => mountedOn(values)),
  );
  for (const { values, problems } of drafts) {
    const applied = (listed[Number(values.id)] ?? []).map((entry) =>
      omit(entry, 'id', 'version', 'certificateId'),
    );
    if (!isEqual(applied, mountedOn(values).map(entryOf)))
      problems.push({
        message: phrase('{plate} 的气瓶在申请之后有变化，请驳回，由申请人重新提交', {
          plate: String(values.plateNum),
        }),
      });
  }
}

async function issue(drafts: Draft[], writing: Writing): Promise<void> {
  const certificateDate = dayOf(writing.now);
  const seriesFor = ({ values: { divisionCode } }: Draft): string =>
    seriesOf(
      String(parameterIn(writing, divisionCode, 'certificateTemplate')),
      String(divisionCode),
      certificateDate,
    );
  for (const [series, alike] of Object.entries(groupBy(drafts, seriesFor))) {
    if (
      !isEqual(
        placeholdersOf(series).map((name) => `{${name}}`),
        [SERIAL],
      )
    )
      throw new Refusal(
        'conflict',
        phrase('编号格式“{series}”须恰有一个顺序号，且没有不认识的占位符，请在审核设置中改正', { series }),
      );
    const numbers = await drawNumbers(writing.db, series, alike.length);
    alike.forEach(({ values }, index) =>
      Object.assign(values, {
        certificateNo: numbers[index],
        registerId: randomBytes(16).toString('hex'),
        issuingAuthority: values.auditUnit,
        certificateDate,
      }),
    );
  }
}

export const certificateRule: SaveRule = async (drafts, writing) => {
  for (const { values, problems } of drafts)
    problems.push(...compact([faultInDay(writing, values, 'startDate')]));
  await findOwners(
    drafts.filter((draft) => entersState(draft, APPROVAL.pending)),
    writing,
  );
  const live = drafts.filter(
    (draft) => isSound(draft) && entersState(draft, APPROVAL.pending, APPROVAL.approved),
  );
  // An application that was stored with a mask must be corrected before it can become a certificate.
  refuseMasks(writing, live, { alsoUnchanged: true });
  const mountedOn = await mountedFor(writing, map(live, 'values'));
  for (const { values, problems } of live) {
    const message = faultInMounted(String(values.plateNum), mountedOn(values), monthOf(writing.now));
    if (message) problems.push({ field: 'plateNum', message });
  }
  const approved = live.filter((draft) => isSound(draft) && draft.values.state === APPROVAL.approved);
  await refuseChanged(approved, mountedOn, writing);
  await identifyHolders(live.filter(isSound), writing);
  await issue(approved.filter(isSound), writing);
};

/** Records the cylinders of each application that has just been submitted. */
export const listCertified: Effect = async (_, writing, drafts) => {
  const rows = map(
    drafts.filter((draft) => entersState(draft, APPROVAL.pending)),
    'values',
  ) as Row[];
  if (rows.length === 0) return;
  const mountedOn = await mountedFor(writing, rows);
  await sql`delete from certified_cylinder where certificate_id = any (${map(rows, 'id')}::bigint[])`.execute(
    writing.db,
  );
  await addEntries(
    writing,
    rows.flatMap((row) => mountedOn(row).map((cylinder) => ({ certificateId: row.id, cylinder }))),
  );
  // Details that a station entered on a user's behalf are saved only once the application is approved.
  if (writing.caller.kind === 'vehicleUser') await keepContacts(writing, rows);
};

/**
 * Copies the certificate's number to its cylinders while it is valid. The permit reads the number from the cylinder.
 */
export const markCertified: Effect = async (rows, writing, drafts) => {
  const certificates = keyBy(drafts, 'values.id');
  const isIssued = rows[0]?.state === APPROVAL.approved;
  if (isIssued) await keepContacts(writing, rows);
  const entries = await storedWith(writing, 'certifiedCylinder', 'certificateId', map(rows, 'id'));
  await revise(
    turnTo(writing, 'cylinder', isIssued ? '发证' : '注销登记证'),
    entries.map(({ cylinderId, certificateId }) => {
      const draft = certificates[Number(certificateId)] as Draft;
      return {
        ...(touches(draft, 'departmentId') && pick(draft.values, 'departmentId', 'partyCode')),
        id: Number(cylinderId),
        issuedNo: isIssued ? draft.values.certificateNo : null,
      };
    }),
  );
};
