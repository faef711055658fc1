/** Stores findings as warnings, without duplicates. */
import { groupBy, isEqual, keyBy, map, partition, uniq } from 'lodash-es';
import {
  type Context,
  findStoredRows,
  getOrThrow,
  insertUnchecked,
  inWriteTransaction,
  sql,
  updateUnchecked,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import type { Finding } from '../finding.ts';

/** At most this many records are attached for one finding. Its grounds still count all of them. */
export const MAX_EVIDENCE = 200;

const fingerprintOf = ({ kind, stationId, week, subject }: Finding): string =>
  [kind, stationId, week, subject].join(' ');

const pickExplanation = ({ reason, grounds }: Finding): Values => ({
  reason,
  grounds: grounds.map((each) => ({ ...each })),
});

async function addWarnings(context: WriteContext, findings: Finding[]): Promise<number[]> {
  const stations = keyBy(
    await findStoredRows(
      withoutScope(context, 'the detectors cover every station'),
      'station',
      'id',
      map(findings, 'stationId'),
    ),
    'id',
  );
  return insertUnchecked(
    context,
    'warning',
    findings.map((finding) => ({
      ...pickExplanation(finding),
      fingerprint: fingerprintOf(finding),
      kind: finding.kind,
      week: finding.week,
      stationId: finding.stationId,
      divisionCode: stations[finding.stationId]?.divisionCode,
    })),
  );
}

/** Evidence is only ever added, so that voiding a filling does not take it off a warning. */
async function attachEvidence({ db }: WriteContext, warningId: number, findings: Finding[]): Promise<void> {
  for (const [column, key] of [
    ['filling_id', 'fillingIds'],
    ['check_id', 'checkIds'],
  ] as const) {
    const ids = uniq(findings.flatMap((finding) => finding[key] ?? [])).slice(0, MAX_EVIDENCE);
    if (ids.length === 0) continue;
    await sql`
      insert into warning_evidence (warning_id, ${sql.id(column)})
      select ${warningId}::bigint, unnest(${ids}::bigint[])
      except select warning_id, ${sql.id(column)} from warning_evidence where warning_id = ${warningId}`.execute(
      db,
    );
  }
}

/**
 * Returns the number of new warnings. An open warning is updated with the latest figures, and a decided one is left
 * alone.
 */
export async function raiseWarnings(context: Context, findings: Finding[]): Promise<number> {
  if (findings.length === 0) return 0;
  const entity = getOrThrow(context.catalog.entities, 'warning');
  // This takes the table's lock, which decisions on warnings and other scans take too.
  return inWriteTransaction(context, entity, async (transaction) => {
    const byFingerprint = groupBy(findings, fingerprintOf);
    const stored = keyBy(
      await findStoredRows(
        withoutScope(transaction, 'the detectors cover every station'),
        'warning',
        'fingerprint',
        Object.keys(byFingerprint),
      ),
      'fingerprint',
    );
    const cases = Object.entries(byFingerprint).map(([fingerprint, own]) => ({
      own,
      first: own[0] as Finding,
      warning: stored[fingerprint],
    }));
    const [known, created] = partition(cases, 'warning');
    const ids = await addWarnings(transaction, map(created, 'first'));
    for (const [index, { own }] of created.entries()) await attachEvidence(transaction, ids[index] ?? 0, own);
    for (const { own, first, warning } of known) {
      if (warning?.state !== 'open') continue;
      await attachEvidence(transaction, warning.id, own);
      if (isEqual(warning.grounds, first.grounds)) continue;
      await updateUnchecked(
        transaction,
        'warning',
        ['reason', 'grounds'],
        [{ ...pickExplanation(first), id: warning.id }],
      );
    }
    return created.length;
  });
}
