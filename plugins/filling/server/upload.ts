/** Stores a batch of fillings or checks in one transaction, and replies only after the commit. */
import { difference, map, uniqBy } from 'lodash-es';
import pLimit from 'p-limit';
import {
  acquireAdvisoryLock,
  acquireSlot,
  type Catalog,
  type Context,
  type Draft,
  editableFields,
  findStoredDuplicates,
  getOrThrow,
  isRequiredWithoutDefault,
  isValidDraft,
  newRowValues,
  runInTransaction,
  saveReply,
  type Values,
} from 'qiping/plugin';
import type { RecordResult, UploadReply } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';
import { storeChecks } from './checks.ts';
import { type RecordForm, createRecordParser, buildRefusedResult } from './device-records.ts';
import { rejectImpossibleWeights, storeFillings } from './fillings.ts';
import type { Correction } from './judge.ts';
import {
  haveSameReadings,
  CHECK,
  validateRecordTimes,
  FILLING,
  type RecordKind,
  findRecordsByGuid,
} from './records.ts';
import { findResentChanges } from './resent-records.ts';

export interface UploadType {
  kind: RecordKind;
  store: (context: Context, records: Values[]) => Promise<Correction[]>;
  /** Adds problems to new records that a clerk has typed at the desk. */
  validateDeskRecords?: (context: Context, drafts: Draft[]) => Promise<void>;
}

/**
 * Uploads run one at a time under a table lock. Queueing here, for example behind an import, leaves database
 * connections free for other writes.
 */
const uploadSlots = pLimit(2);
const ACQUIRE_TIMEOUT_SECONDS = 30;

export const UPLOAD_TYPES: Record<string, UploadType> = {
  fillings: { kind: FILLING, store: storeFillings, validateDeskRecords: rejectImpossibleWeights },
  checks: { kind: CHECK, store: storeChecks },
};

export function buildRecordForm({ entities }: Catalog, kind: RecordKind): RecordForm {
  const entity = getOrThrow(entities, kind.entity);
  const fields = difference(editableFields(entity), entity.importGivenFields);
  return { fields, required: [kind.guid, ...map(fields.filter(isRequiredWithoutDefault), 'name')] };
}

function parseDrafts({ now, catalog }: Context, kind: RecordKind, records: unknown[]): Draft[] {
  const read = createRecordParser(buildRecordForm(catalog, kind));
  return records.map((record) => {
    const draft = read(record);
    const problem = validateRecordTimes(draft.values, kind.times, now);
    if (problem) draft.problems.push(problem);
    return draft;
  });
}

/** Every record is stored for `stationId`, whatever station the record itself names. */
export async function uploadRecords(
  context: Context,
  { kind, store, validateDeskRecords: checkTyped }: UploadType,
  stationId: number,
  source: 'device' | 'desk',
  records: unknown[],
): Promise<UploadReply> {
  const entity = getOrThrow(context.catalog.entities, kind.entity);
  const drafts = parseDrafts(context, kind, records);
  const guidOf = ({ values }: Draft): string => String(values[kind.guid]);
  const base = {
    ...newRowValues(context, kind.entity),
    stationId,
    source,
  };
  const releaseSlot = await acquireSlot(uploadSlots, {
    acquireTimeout: context.runtime.database.isEmbedded ? undefined : ACQUIRE_TIMEOUT_SECONDS,
  });
  return runInTransaction(context, async (transaction) => {
    await acquireAdvisoryLock(transaction.db, entity.table);
    const valid = drafts.filter(isValidDraft);
    const known = await findRecordsByGuid(transaction, kind, stationId, valid.map(guidOf));
    const unknown = valid.filter((draft) => !known.has(guidOf(draft)));
    for (const { values } of unknown) Object.assign(values, base);
    if (source === 'desk') await checkTyped?.(transaction, unknown);
    const firsts = uniqBy(unknown.filter(isValidDraft), guidOf);
    for (const [draft, { row }] of await findStoredDuplicates({ ...transaction, entity }, firsts)) {
      // A row that was imported earlier is the same record only if its readings match, so that a typed row cannot hide
      // the scale's.
      if (row?.source === 'typed' && haveSameReadings(kind.readings, row, draft.values))
        known.set(guidOf(draft), { ...draft.values, passed: row.passed, verdicts: row.verdicts });
    }
    const created = new Set(firsts.filter((draft) => !known.has(guidOf(draft))));
    const corrections = await store(transaction, map([...created], 'values'));

    for (const draft of created) known.set(guidOf(draft), draft.values);
    for (const { before, values } of kind === FILLING ? corrections : [])
      if (before.stationId === stationId) known.set(before.guid, { ...known.get(before.guid), ...values });
    // Times from the desk are not compared, because the server sets them anew at every retry.
    const compared = buildRecordForm(context.catalog, kind).fields.filter(
      ({ name }) => source === 'device' || !kind.times.includes(name),
    );
    const resultOf = (draft: Draft): RecordResult => {
      if (!isValidDraft(draft)) return buildRefusedResult(draft, entity, context);
      const stored = known.get(guidOf(draft)) ?? {};
      const verdicts = (stored.verdicts ?? []) as Verdict[];
      if (created.has(draft)) return { status: 'stored', verdicts };
      const changes = findResentChanges(context, kind, compared, draft.values, stored);
      return { status: changes && source === 'desk' ? 'refused' : 'duplicate', verdicts, ...changes };
    };
    return saveReply({ results: drafts.map(resultOf) }, transaction);
  }).finally(releaseSlot);
}
