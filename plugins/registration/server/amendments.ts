/** A station's applications to change an approved cylinder: its data, its tag or its status. */
import { compact, groupBy, isEqual, isNil, map, omitBy, pick } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import { named } from '../../../engine/schema/fields.ts';
import { complaint } from '../../../engine/schema/form-schema.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import {
  type Draft,
  entersState,
  faultInDay,
  isSound,
  type Remark,
  touches,
  type Writing,
} from '../../../engine/server/write/draft.ts';
import { holdRows, rehearse, revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { APPROVAL, STATUS } from '../../archive/codes.ts';
import { differences } from '../../archive/server/changes.ts';
import {
  AUTOMATIC,
  cylindersOf,
  faultInStanding,
  inTheWay,
  parameterIn,
} from '../../archive/server/lookup.ts';
import { userUnitFor } from '../../units/server/user-units.ts';

const { normal, stopped, returned, lost, scrapped } = STATUS;
const IN_ARCHIVE = [normal, stopped, returned, lost];
const UPDATABLE = [
  'typeId',
  'mediumId',
  'vendorId',
  'serialNumber',
  'spec',
  'nominalWorkingPressure',
  'volume',
  'selfWeight',
  'makeDate',
  'lastInspectionDate',
  'nextInspectionDate',
  'endOfUse',
  'plateNum',
  'departmentId',
  'partyCode',
];

const CORRECTABLE = [...UPDATABLE, 'newBarcode', 'destroyMethod', 'destroyDate'];

interface Kind {
  /** The statuses that the cylinder may have. */
  from: number[];
  change(application: Values): Values;
  /** The parameter that says whether this kind needs an audit. Without one, it always does. */
  audit?: string;
}

const becoming =
  (cylinderStatus: number, more: Values = {}): Kind['change'] =>
  ({ reason }) => ({ ...more, cylinderStatus, statusReason: reason });

const KINDS: Record<string, Kind> = {
  update: { from: IN_ARCHIVE, change: (application) => omitBy(pick(application, UPDATABLE), isNil) },
  retag: { from: IN_ARCHIVE, change: ({ newBarcode }) => ({ barcode: newBarcode }) },
  stop: { from: [normal], change: becoming(stopped, { isSelfStopped: true }), audit: 'auditStop' },
  resume: { from: [stopped, returned, lost], change: becoming(normal), audit: 'auditStop' },
  cancel: { from: [...IN_ARCHIVE, scrapped], change: becoming(STATUS.cancelled), audit: 'auditCancel' },
  leave: { from: [normal, stopped], change: becoming(STATUS.transferredOut), audit: 'auditCancel' },
  scrap: {
    from: [...IN_ARCHIVE, scrapped],
    change: becoming(scrapped, { isDestroyed: true }),
    audit: 'auditScrap',
  },
};

const kindOf = ({ kind }: Values): Kind => KINDS[String(kind)] as Kind;

/** A next inspection in the application counts as explicitly given, even if the archive already has that month. */
function changeOf(application: Values, cylinder: Row): Row {
  const change = kindOf(application).change(application);
  return { ...change, givenNextDate: change.nextInspectionDate ?? cylinder.givenNextDate, id: cylinder.id };
}

function faultIn(writing: Writing, values: Values, cylinder: Row, transfers: Row[]): Remark | undefined {
  const standing = faultInStanding(writing, cylinder, kindOf(values).from, values.stationId);
  if (standing) return standing;
  if (transfers.some(({ state }) => state === 'offered' || state === 'received'))
    return inTheWay(cylinder, '{barcode} 正在过户，请先办完或撤回');
  if (values.kind === 'retag' && !values.newBarcode)
    return { field: 'newBarcode', message: complaint('required') };
  if (values.kind === 'scrap' && !values.documents)
    return { field: 'documents', message: complaint('required') };
  return faultInDay(writing, values, 'destroyDate');
}

/** A station cannot resume a cylinder without an audit if somebody else stopped it. */
function needsAudit(writing: Writing, application: Values, cylinder: Row): boolean {
  const { audit } = kindOf(application);
  return (
    !audit ||
    parameterIn(writing, cylinder.divisionCode, audit) === true ||
    (application.kind === 'resume' && !cylinder.isSelfStopped)
  );
}

/** The user unit is resolved when the application is made, so that the regulator knows which one is being approved. */
async function settleUserUnit(draft: Draft, cylinder: Row, writing: Writing): Promise<void> {
  const { state, departmentId, partyCode } = draft.values;
  if (state === APPROVAL.approved || !(departmentId ?? partyCode)) return;
  const claim = {
    stationId: cylinder.stationId,
    departmentId: departmentId ?? cylinder.departmentId,
    partyCode,
  };
  draft.values.departmentId = (await userUnitFor(draft, claim, writing, { isAdding: true })) || null;
}

/**
 * Validates each application against its cylinder when it is made, corrected and approved, and records what would
 * change.
 */
export const amendmentRule: SaveRule = async (drafts, writing) => {
  const live = drafts.filter(
    (draft) => entersState(draft, APPROVAL.pending, APPROVAL.approved) || touches(draft, ...CORRECTABLE),
  );
  const cylinders = await cylindersOf(live, writing);
  const transfers = groupBy(
    await storedWith(writing, 'transfer', 'cylinderId', map(live, 'values.cylinderId')),
    'cylinderId',
  );
  for (const [{ values, problems }, cylinder] of cylinders)
    problems.push(...compact([faultIn(writing, values, cylinder, transfers[cylinder.id] ?? [])]));
  for (const [draft, cylinder] of cylinders)
    if (isSound(draft)) await settleUserUnit(draft, cylinder, writing);
  const sound = [...cylinders].filter(([draft]) => isSound(draft));
  const onCylinder = turnTo(writing, 'cylinder', undefined);
  const trials = await rehearse(
    onCylinder,
    sound.map(([{ values }, cylinder]) => changeOf(values, cylinder)),
  );
  const differencesIn = await differences(onCylinder, trials);

  sound.forEach(([{ values, before, problems, warnings }, cylinder], index) => {
    const trial = trials[index] as Draft;
    const own = ({ field, message }: Remark): Remark => ({
      field: field === 'barcode' ? 'newBarcode' : field,
      message,
    });
    const changes = differencesIn(trial).map(({ field, was, is }) => ({
      name: field.title,
      value: `${was || '-'} → ${is || '-'} ${field.unit ?? ''}`.trim(),
    }));
    const barcode = String(cylinder.barcode);
    problems.push(...trial.problems.map(own));
    warnings.push(...trial.warnings.map(own));
    if (problems.length > 0) return;
    if (changes.length === 0)
      problems.push({ message: phrase('{barcode} 的档案已经是这样，没有要改的', { barcode }) });
    else if (values.state === APPROVAL.approved && !isEqual(changes, values.changes))
      problems.push({
        message: phrase('{barcode} 的档案在申请之后又有变化，请驳回，由申请单位重新提交', { barcode }),
      });
    Object.assign(values, { changes, stationId: cylinder.stationId });
    if (!before && !needsAudit(writing, values, cylinder))
      Object.assign(values, {
        state: APPROVAL.approved,
        auditUser: AUTOMATIC,
        auditTime: formatInstant(writing.now),
      });
  });
};

export const applyAmendments: Effect = async (rows, writing) => {
  const cylinders = await holdRows(writing, 'cylinder', map(rows, 'cylinderId'));
  for (const [kind, alike] of Object.entries(groupBy(rows, 'kind'))) {
    const deed = String(showValue(kind, named(writing.entity.fields, 'kind')));
    await revise(
      turnTo(writing, 'cylinder', deed),
      alike.map((row) => changeOf(row, cylinders.get(row.cylinderId) as Row)),
    );
  }
};

/** Applies the applications that were approved automatically when they were made. */
export const applyUnaudited: Effect = async (_, writing, drafts) => {
  const approved = drafts.filter(({ before, values }) => !before && values.state === APPROVAL.approved);
  if (approved.length > 0) await applyAmendments(map(approved, 'values') as Row[], writing, approved);
};
