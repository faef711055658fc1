/** The rules that take a vehicle's application through to its certificate. */
import { randomBytes } from 'node:crypto';
import { filter, find, groupBy, isEqual, keyBy, map, omit, pick, uniqBy } from 'lodash-es';
import {
  applyUpdates,
  changesAny,
  dayOf,
  type Draft,
  type Effect,
  entersState,
  type EntityRow,
  findStoredRows,
  isValidDraft,
  monthOf,
  msg,
  placeholdersOf,
  rejectMaskedValues,
  RequestError,
  type SaveRule,
  sql,
  switchEntity,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, VEHICLE } from '../../archive/index.ts';
import { findCylindersInScope, getDivisionParameter } from '../../archive/server/index.ts';
import { SERIAL_PLACEHOLDER, buildCertificateSeries } from '../number.ts';
import { identifyHolders, saveContactDetails } from './holders.ts';
import {
  insertCertificateEntries,
  createEntryBuilder,
  validateMountedCylinders,
  isInUse,
  loadMountedCylinders,
} from './mounted-cylinders.ts';
import { allocateCertificateNumbers } from './serials.ts';

/** Takes the user unit from the cylinders with that plate in the caller's scope. */
async function findOwners(drafts: Draft[], context: WriteContext): Promise<void> {
  const own = await findCylindersInScope(
    context,
    'plateNum',
    drafts.map(({ values }) => String(values.plateNum)),
  );
  const departments = await findStoredRows(
    withoutScope(context, "the certificate states its holder's details"),
    'department',
    'id',
    map(own, 'departmentId'),
  );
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
        message: msg('{plate} 没有在用的气瓶档案，或不在您的权限范围内', { plate }),
      });
    else if (other || !department)
      problems.push({
        field: 'plateNum',
        message: msg('{plate} 的气瓶须登记在同一个使用单位名下', { plate }),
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
async function rejectChangedCylinders(
  drafts: Draft[],
  mountedOn: (application: Values) => EntityRow[],
  context: WriteContext,
): Promise<void> {
  const listed = groupBy(
    await findStoredRows(
      withoutScope(context, 'a certificate always has all its cylinders'),
      'certifiedCylinder',
      'certificateId',
      map(drafts, 'values.id'),
    ),
    'certificateId',
  );
  const buildEntry = await createEntryBuilder(
    context,
    drafts.flatMap(({ values }) => mountedOn(values)),
  );
  for (const { values, problems } of drafts) {
    const applied = (listed[Number(values.id)] ?? []).map((entry) =>
      omit(entry, 'id', 'version', 'certificateId'),
    );
    if (!isEqual(applied, mountedOn(values).map(buildEntry)))
      problems.push({
        message: msg('{plate} 的气瓶在申请之后有变化，请驳回，由申请人重新提交', {
          plate: String(values.plateNum),
        }),
      });
  }
}

async function issueCertificates(drafts: Draft[], context: WriteContext): Promise<void> {
  const certificateDate = dayOf(context.now);
  const seriesFor = ({ values: { divisionCode } }: Draft): string =>
    buildCertificateSeries(
      String(getDivisionParameter(context, divisionCode, 'certificateTemplate')),
      String(divisionCode),
      certificateDate,
    );
  for (const [series, inSeries] of Object.entries(groupBy(drafts, seriesFor))) {
    if (
      !isEqual(
        placeholdersOf(series).map((name) => `{${name}}`),
        [SERIAL_PLACEHOLDER],
      )
    )
      throw new RequestError(
        'conflict',
        msg('编号格式“{series}”须恰有一个顺序号，且没有不认识的占位符，请在审核设置中改正', { series }),
      );
    const numbers = await allocateCertificateNumbers(context.db, series, inSeries.length);
    inSeries.forEach(({ values }, index) =>
      Object.assign(values, {
        certificateNo: numbers[index],
        registerId: randomBytes(16).toString('hex'),
        issuingAuthority: values.auditUnit,
        certificateDate,
      }),
    );
  }
}

export const certificateRule: SaveRule = async (drafts, context) => {
  await findOwners(
    drafts.filter((draft) => entersState(draft, APPROVAL.pending)),
    context,
  );
  const active = drafts.filter(
    (draft) => isValidDraft(draft) && entersState(draft, APPROVAL.pending, APPROVAL.approved),
  );
  // An application that was stored with a mask must be corrected before it can become a certificate.
  rejectMaskedValues(context, active, { alsoUnchanged: true });
  const mountedOn = await loadMountedCylinders(context, map(active, 'values'));
  for (const { values, problems } of active) {
    const message = validateMountedCylinders(
      String(values.plateNum),
      mountedOn(values),
      monthOf(context.now),
    );
    if (message) problems.push({ field: 'plateNum', message });
  }
  const approved = active.filter((draft) => isValidDraft(draft) && draft.values.state === APPROVAL.approved);
  await rejectChangedCylinders(approved, mountedOn, context);
  await identifyHolders(active.filter(isValidDraft), context);
  await issueCertificates(approved.filter(isValidDraft), context);
};

/** Records the cylinders of each application that has just been submitted. */
export const listCertified: Effect = async (_, context, drafts) => {
  const rows = map(
    drafts.filter((draft) => entersState(draft, APPROVAL.pending)),
    'values',
  ) as EntityRow[];
  if (rows.length === 0) return;
  const mountedOn = await loadMountedCylinders(context, rows);
  await sql`delete from certified_cylinder where certificate_id = any (${map(rows, 'id')}::bigint[])`.execute(
    context.db,
  );
  await insertCertificateEntries(
    context,
    rows.flatMap((row) => mountedOn(row).map((cylinder) => ({ certificateId: row.id, cylinder }))),
  );
  // Details that a station entered on a user's behalf are saved only once the application is approved.
  if (context.caller.kind === 'vehicleUser') await saveContactDetails(context, rows);
};

/**
 * Copies the certificate's number to its cylinders while it is valid. The permit reads the number from the cylinder.
 */
export const markCertified: Effect = async (rows, context, drafts) => {
  const certificates = keyBy(drafts, 'values.id');
  const isIssued = rows[0]?.state === APPROVAL.approved;
  if (isIssued) await saveContactDetails(context, rows);
  const entries = await findStoredRows(
    withoutScope(context, 'a certificate always has all its cylinders'),
    'certifiedCylinder',
    'certificateId',
    map(rows, 'id'),
  );
  await applyUpdates(
    switchEntity(context, 'cylinder', isIssued ? '发证' : '注销登记证'),
    entries.map(({ cylinderId, certificateId }) => {
      const draft = certificates[Number(certificateId)] as Draft;
      return {
        ...(changesAny(draft, 'departmentId') && pick(draft.values, 'departmentId', 'partyCode')),
        id: Number(cylinderId),
        issuedNo: isIssued ? draft.values.certificateNo : null,
      };
    }),
  );
};
