/** Stores a batch of fillings or checks in one transaction, and replies only after the commit. */
import { difference, isNull, map, omitBy, uniqBy } from 'lodash-es';
import pLimit from 'p-limit';
import { editableFields, named, needsValue } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { Catalog } from '../../../engine/schema/model.ts';
import { atomically } from '../../../engine/server/audit-log.ts';
import { takeTurn } from '../../../engine/server/database/database.ts';
import { placeIn } from '../../../engine/server/database/lanes.ts';
import { saveReply } from '../../../engine/server/idempotency/record.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { type Draft, isSound } from '../../../engine/server/write/draft.ts';
import { defaultsOf, stampsOf } from '../../../engine/server/write/store.ts';
import { findTwins } from '../../../engine/server/write/twins.ts';
import type { RecordResult, UploadReply } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';
import { storeChecks } from './checks.ts';
import { type RecordForm, recordReader, refusalOf } from './device-records.ts';
import { refuseImpossible, storeFillings } from './fillings.ts';
import type { Correction } from './judge.ts';
import { agreeIn, CHECK, faultInTimes, FILLING, type RecordKind, storedByGuid } from './records.ts';
import { changesIn } from './resent.ts';

export interface Upload {
  kind: RecordKind;
  store: (context: Context, records: Values[]) => Promise<Correction[]>;
  /** Adds problems to new records that a clerk has typed at the desk. */
  checkTyped?: (context: Context, drafts: Draft[]) => Promise<void>;
}

/**
 * Uploads run one at a time under a table lock. Queueing here, for example behind an import, leaves database
 * connections free for other writes.
 */
const places = pLimit(2);
const PATIENCE_SECONDS = 30;

export const UPLOADS: Record<string, Upload> = {
  fillings: { kind: FILLING, store: storeFillings, checkTyped: refuseImpossible },
  checks: { kind: CHECK, store: storeChecks },
};

export function recordForm({ entities }: Catalog, kind: RecordKind): RecordForm {
  const entity = named(entities, kind.entity);
  const fields = difference(editableFields(entity), entity.given);
  return { fields, required: [kind.guid, ...map(fields.filter(needsValue), 'name')] };
}

function readDrafts({ now, catalog }: Context, kind: RecordKind, records: unknown[]): Draft[] {
  const read = recordReader(recordForm(catalog, kind));
  return records.map((record) => {
    const draft = read(record);
    const fault = faultInTimes(draft.values, kind.times, now);
    if (fault) draft.problems.push(fault);
    return draft;
  });
}

/** Every record is stored for `stationId`, whatever station the record itself names. */
export async function upload(
  context: Context,
  { kind, store, checkTyped }: Upload,
  stationId: number,
  source: 'device' | 'desk',
  records: unknown[],
): Promise<UploadReply> {
  const entity = named(context.catalog.entities, kind.entity);
  const drafts = readDrafts(context, kind, records);
  const guidOf = ({ values }: Draft): string => String(values[kind.guid]);
  const base = {
    ...omitBy(defaultsOf(entity), isNull),
    ...stampsOf(entity, context, 'create'),
    stationId,
    source,
  };
  const leave = await placeIn(places, {
    patience: context.platform.database.isEmbedded ? undefined : PATIENCE_SECONDS,
  });
  return atomically(context, async (writing) => {
    await takeTurn(writing.db, entity.table);
    const sound = drafts.filter(isSound);
    const known = await storedByGuid(writing, kind, stationId, sound.map(guidOf));
    const unknown = sound.filter((draft) => !known.has(guidOf(draft)));
    for (const { values } of unknown) Object.assign(values, base);
    if (source === 'desk') await checkTyped?.(writing, unknown);
    const firsts = uniqBy(unknown.filter(isSound), guidOf);
    for (const [draft, { row }] of await findTwins({ ...writing, entity }, firsts)) {
      // A row that was imported earlier is the same record only if its readings match, so that a typed row cannot hide
      // the scale's.
      if (row?.source === 'typed' && agreeIn(kind.readings, row, draft.values))
        known.set(guidOf(draft), { ...draft.values, passed: row.passed, verdicts: row.verdicts });
    }
    const fresh = new Set(firsts.filter((draft) => !known.has(guidOf(draft))));
    const corrections = await store(writing, map([...fresh], 'values'));

    for (const draft of fresh) known.set(guidOf(draft), draft.values);
    for (const { before, values } of kind === FILLING ? corrections : [])
      if (before.stationId === stationId) known.set(before.guid, { ...known.get(before.guid), ...values });
    // Times from the desk are not compared, because the server sets them anew at every retry.
    const compared = recordForm(context.catalog, kind).fields.filter(
      ({ name }) => source === 'device' || !kind.times.includes(name),
    );
    const resultOf = (draft: Draft): RecordResult => {
      if (!isSound(draft)) return refusalOf(draft, entity, context);
      const stored = known.get(guidOf(draft)) ?? {};
      const verdicts = (stored.verdicts ?? []) as Verdict[];
      if (fresh.has(draft)) return { status: 'stored', verdicts };
      const changes = changesIn(context, kind, compared, draft.values, stored);
      return { status: changes && source === 'desk' ? 'refused' : 'duplicate', verdicts, ...changes };
    };
    return saveReply({ results: drafts.map(resultOf) }, writing);
  }).finally(leave);
}
