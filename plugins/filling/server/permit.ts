/**
 * Decides whether a station may fill a cylinder now, by judging the intended filling with the same rules as an uploaded
 * record.
 */
import { difference, filter, keyBy, map, min, pick, uniq } from 'lodash-es';
import { type Context, displayValue, formatInstant, getOrThrow, runInTransaction } from 'qiping/plugin';
import { findDailyLimit, findBlockingLock, findVerdictResponse, type VerdictResponse } from '../controls.ts';
import { type Permit, type Reason, UPLOAD } from '../protocol.ts';
import { judgeInSequence, type SequenceFilling, affectedRange } from '../sequence.ts';
import {
  type Circumstances,
  sortVerdicts,
  judgeSingleFilling,
  type Readings,
  type Verdict,
} from '../verdicts.ts';
import { Facts } from './facts.ts';
import { lockByRule, logLockEvents } from './locks.ts';

export interface PermitRequest extends Pick<Readings, 'cylinderSpec' | 'mediumName'> {
  stationId: number;
  barcode: string;
  deviceNumber?: string;
  /** The desk requests the permit before it records the check, and fills only after the check has passed. */
  isCheckNext?: boolean;
}

/** A device's clock may run a little ahead, so the next filling is placed after every record that has been reported. */
function nextBegin(facts: Facts, barcode: string, now: number): number {
  return (
    Math.max(now, ...map(facts.fillingsOf(barcode), 'begin'), ...map(facts.checksOf(barcode), 'time')) + 1
  );
}

function predictVerdicts(
  request: PermitRequest,
  facts: Facts,
  circumstances: Circumstances,
  begin: number,
): Verdict[] {
  const { stationId, barcode, isCheckNext } = request;
  const { cylinder } = circumstances;
  const next: SequenceFilling = {
    stationId,
    guid: '',
    begin,
    end: null,
    dailyLimit: cylinder ? findDailyLimit(cylinder.category, facts.station(stationId).limits) : null,
    verdicts: judgeSingleFilling(circumstances, request).verdicts,
  };
  const passedChecks = isCheckNext ? [{ stationId, time: begin }] : facts.passedChecksOf(barcode);
  const hasFailedAt = (time: number): boolean => facts.failedCheckAt(barcode, time) !== undefined;
  return (
    judgeInSequence([...facts.fillingsOf(barcode), next], passedChecks, hasFailedAt).at(-1)?.verdicts ?? []
  );
}

function findPermitResponse(
  reason: Verdict,
  { stationId, isCheckNext }: PermitRequest,
  facts: Facts,
): VerdictResponse {
  const response = findVerdictResponse(reason, facts.station(stationId).rules);
  // The desk has to scan a cylinder in order to check it again, and that must not lock the station.
  return isCheckNext && reason === 'failedCheck' && response === 'lock' ? 'refuse' : response;
}

async function recordRefusal(
  context: Context,
  { stationId, barcode, deviceNumber }: PermitRequest,
  { findings, reasons }: Permit,
): Promise<void> {
  const incident = { stationId, deviceNumber, cylinderBarcode: barcode };
  const refusal = { ...incident, event: 'refused', verdicts: reasons };
  const verdicts = map(filter(findings, { response: 'lock' }), 'reason');
  if (verdicts.length === 0) return logLockEvents(context, [refusal]);
  await runInTransaction(context, async (transaction) => {
    await logLockEvents(transaction, [refusal]);
    await lockByRule(transaction, { ...incident, verdicts });
  });
}

/** Reads what `judgePermit` needs for these requests, in one statement. */
export function readPermitFacts({ db, now }: Context, requests: PermitRequest[]): Promise<Facts> {
  const { since } = affectedRange([now.getTime()]);
  const until = now.getTime() + UPLOAD.minutesAhead * 60_000;
  return Facts.read(
    db,
    ['stations', 'cylinders', 'media', 'fillings', 'checks', 'inspections', 'exemptions', 'locks'],
    requests.map(({ barcode }) => ({ barcode, since, until })),
    uniq(map(requests, 'stationId')),
  );
}

export function reasonTitle({ catalog, t }: Context, reason: Reason): string {
  return t(
    String(displayValue(reason, getOrThrow(getOrThrow(catalog.entities, 'filling').fields, 'verdicts'))),
  );
}

export function judgePermit(context: Context, request: PermitRequest, facts: Facts): Permit {
  const { t } = context;
  const { stationId, barcode } = request;
  const now = context.now.getTime();
  const circumstances = facts.circumstancesOf(stationId, barcode, now);
  const { cylinder } = circumstances;
  const lock = findBlockingLock(request.deviceNumber, facts.locks);
  // A scan cannot tell two cylinders apart whose barcodes differ in letter case alone, so both must be fit to fill.
  const candidates = [
    circumstances,
    ...facts.caseVariantsOf(barcode).map((other) => facts.circumstancesOf(stationId, other, now)),
  ];
  const lowest = (limit: 'fillLimit' | 'workingPressure'): number | null =>
    min(candidates.map((each) => each.cylinder?.[limit])) ?? null;
  const begin = nextBegin(facts, barcode, now);
  const verdicts = sortVerdicts(
    keyBy(candidates.flatMap((each) => predictVerdicts(request, facts, each, begin))),
  );
  const exempt = facts.exemptAmong(verdicts, barcode, now, begin);
  const findings: Permit['findings'] = difference(verdicts, exempt).map((reason) => ({
    reason,
    response: findPermitResponse(reason, request, facts),
    Message: reasonTitle(context, reason),
  }));
  if (lock)
    findings.push({
      reason: 'locked',
      response: 'refuse',
      Message: t('{title}：{message}', {
        title: reasonTitle(context, 'locked'),
        message: t(lock.reason ?? ''),
      }),
    });
  const failedCheck = facts.failedCheckAt(barcode, begin);
  return {
    barcode: facts.cylinderAt(barcode, now)?.barcode ?? barcode,
    allowed: findings.every(({ response }) => response === 'warn'),
    reasons: map(findings, 'reason'),
    ...(exempt.length > 0 && { exempt }),
    maxWeight: cylinder && !cylinder.byPressure ? lowest('fillLimit') : null,
    maxPressure: cylinder ? lowest('workingPressure') : null,
    findings,
    failedCheckTime: failedCheck ? formatInstant(new Date(failedCheck.time)) : null,
    cylinder: cylinder
      ? {
          ...pick(cylinder, 'spec', 'tare', 'byPressure', 'nextInspectionDate', 'scrapDate', 'plateNum'),
          mediumName: cylinder.mediumNames[0] ?? '',
        }
      : null,
  };
}

export async function decidePermit(context: Context, request: PermitRequest): Promise<Permit> {
  const permit = judgePermit(context, request, await readPermitFacts(context, [request]));
  if (!permit.allowed) await recordRefusal(context, request, permit);
  return permit;
}
