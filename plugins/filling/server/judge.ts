/** Gives new fillings their verdicts, and corrects the verdicts of stored fillings when nearby records arrive. */
import { difference, isEqual, map, round, union, uniq } from 'lodash-es';
import {
  acquireAdvisoryLock,
  type Context,
  type EntityRow,
  formatInstant,
  type Sql,
  updateUnchecked,
  type Values,
} from 'qiping/plugin';
import { findDailyLimit } from '../controls.ts';
import { DAY, judgeInSequence, type SequenceFilling, type SequenceResult } from '../sequence.ts';
import { judgeSingleFilling, type Readings, type Verdict } from '../verdicts.ts';
import type { StoredFilling } from './facts-sql.ts';
import { Facts } from './facts.ts';
import { type AffectedRange, findAffectedRanges, recordTimeOf } from './affected-ranges.ts';

/**
 * Only one writer at a time may read and correct the records around a filling. The engine takes the same lock to write
 * a filling.
 */
export function acquireFillingLock(db: Sql): Promise<void> {
  return acquireAdvisoryLock(db, 'filling');
}

/** A stored filling whose verdicts or place in the sequence have changed. */
export interface Correction {
  before: StoredFilling;
  values: EntityRow & { verdicts: Verdict[] };
}

type NewOrStoredFilling =
  | StoredFilling
  | (SequenceFilling & Pick<StoredFilling, 'tag' | 'fillingWeight' | 'endWeight'> & { values: Values });

const CORRECTED_FIELDS = [
  'verdicts',
  'clearedVerdicts',
  'exemptVerdicts',
  'isTopUp',
  'dayCount',
  'previousTime',
  'previousWeight',
  'previousEndWeight',
  'state',
];

function buildSequenceValues(
  { verdicts, follows, dayCount }: SequenceResult<NewOrStoredFilling>,
  exempt: Verdict[],
): Values & { verdicts: Verdict[] } {
  return {
    verdicts,
    exemptVerdicts: exempt.length > 0 ? exempt : null,
    dayCount,
    isTopUp: follows !== undefined,
    previousTime: follows ? formatInstant(new Date(follows.begin)) : null,
    previousWeight: follows?.fillingWeight ?? null,
    previousEndWeight: follows?.endWeight ?? null,
  };
}

function buildCorrection(
  before: StoredFilling,
  result: SequenceResult<NewOrStoredFilling>,
  exempt: Verdict[],
): Correction | [] {
  // A filling that was stored before verdicts existed is left alone: it was never judged, and could not record its
  // check.
  if (before.dayCount === null && !before.isTopUp) return [];
  const { verdicts, dayCount, follows } = result;
  const current = [
    verdicts,
    dayCount,
    follows?.begin ?? null,
    follows?.fillingWeight ?? null,
    follows?.endWeight ?? null,
  ];
  if (
    isEqual(current, [
      before.verdicts,
      before.dayCount,
      before.previousBegin,
      before.previousWeight,
      before.previousEndWeight,
    ])
  )
    return [];
  // An accepted explanation does not cover a verdict that is added later, so the case is reopened.
  const isReopened = before.state === 'accepted' && difference(verdicts, before.verdicts).length > 0;
  const clearedVerdicts = difference(union(before.clearedVerdicts, before.verdicts), verdicts);
  return {
    before,
    values: {
      ...buildSequenceValues(result, exempt),
      clearedVerdicts,
      id: before.id,
      state: isReopened ? 'recorded' : before.state,
    },
  };
}

/**
 * Judges one cylinder's fillings together. It fills in the values of the new ones, and returns corrections for the
 * stored ones.
 */
function judgeCylinderFillings(
  facts: Facts,
  { barcode, from }: AffectedRange,
  fillings: NewOrStoredFilling[],
): Correction[] {
  const hasFailedAt = (begin: number): boolean => facts.failedCheckAt(barcode, begin) !== undefined;
  return judgeInSequence(fillings, facts.passedChecksOf(barcode), hasFailedAt).flatMap((result) => {
    const { link, verdicts } = result;
    const exempt = facts.exemptAmong(verdicts, link.tag, link.begin);
    if (!('values' in link))
      return link.begin >= from && !link.isVoidedByStation ? buildCorrection(link, result, exempt) : [];
    Object.assign(link.values, buildSequenceValues(result, exempt));
    return [];
  });
}

/** Derives the fields that a record may leave out. */
function deriveFillingFields(values: Values, begin: number, end: number | null): void {
  const { beginWeight, endWeight } = values as Readings;
  if (beginWeight && endWeight && endWeight >= beginWeight)
    values.fillingWeight ||= round(endWeight - beginWeight, 3);
  values.fillingSeconds = end !== null && end - begin < DAY ? (end - begin) / 1000 : null;
  values.operationTime = values.endTime ?? values.beginTime;
}

function judgeOne(values: Values, facts: Facts): NewOrStoredFilling {
  const [barcode, begin] = [String(values.cylinderBarcode), recordTimeOf(values)];
  const station = facts.station(Number(values.stationId));
  const end = values.endTime ? Date.parse(String(values.endTime)) : null;
  const circumstances = facts.circumstancesOf(station.id, barcode, begin);
  const { cylinder } = circumstances;
  deriveFillingFields(values, begin, end);
  const readings = values as Readings;
  const judgement = judgeSingleFilling(circumstances, readings);
  // Without a weight before filling, the cylinder is assumed to have been empty.
  if (!readings.beginWeight && Number(judgement.netWeight) > 0) values.fillingWeight ||= judgement.netWeight;
  const dailyLimit = cylinder ? findDailyLimit(cylinder.category, station.limits) : null;
  Object.assign(values, judgement, {
    dailyLimit,
    divisionCode: station.divisionCode,
    category: cylinder?.category ?? station.stationType,
    byPressure: cylinder?.byPressure ?? Boolean(readings.fillingPressure && !readings.endWeight),
    cylinderBarcode: facts.cylinderAt(barcode, begin)?.barcode ?? barcode,
    cylinderId: cylinder?.id,
    ownerId: cylinder?.stationId,
    ownerDivisionCode: (facts.cylinderAt(barcode, Infinity) ?? cylinder)?.divisionCode,
    fillLimit: cylinder?.fillLimit,
    workingPressure: cylinder?.workingPressure,
    plateNumber: values.plateNumber ?? cylinder?.plateNum,
  });
  const { fillingWeight = null, endWeight = null } = readings;
  const guid = String(values.fillingGuid);
  return {
    values,
    tag: barcode,
    stationId: station.id,
    guid,
    begin,
    end,
    dailyLimit,
    verdicts: judgement.verdicts,
    fillingWeight,
    endWeight,
  };
}

/**
 * Fills in the verdicts of fillings that are not stored yet. It writes nothing, and returns the corrections that
 * storing them requires.
 */
export async function judgeFillings(
  db: Sql,
  fillings: Values[],
): Promise<{ corrections: Correction[]; facts?: Facts }> {
  if (fillings.length === 0) return { corrections: [] };
  const ranges = await findAffectedRanges(db, fillings);
  const stationIds = uniq(fillings.map(({ stationId }) => Number(stationId)));
  const facts = await Facts.read(
    db,
    [
      'stations',
      'cylinders',
      'pastCylinders',
      'media',
      'fillings',
      'checks',
      'inspections',
      'exemptions',
      'lockChanges',
    ],
    ranges,
    stationIds,
  );
  const corrections = ranges.flatMap((range) =>
    judgeCylinderFillings(facts, range, [
      ...facts.fillingsOf(range.barcode),
      ...range.records.map((values) => judgeOne(values, facts)),
    ]),
  );
  return { corrections, facts };
}

export async function applyCorrections(context: Context, corrections: Correction[]): Promise<void> {
  await updateUnchecked(context, 'filling', CORRECTED_FIELDS, map(corrections, 'values'));
}

/** Finds the corrections needed around these stored records, ignoring the fillings whose ids are in `omitted`. */
export async function findCorrections(
  db: Sql,
  records: Values[],
  omitted: unknown[] = [],
): Promise<Correction[]> {
  if (records.length === 0) return [];
  await acquireFillingLock(db);
  const ranges = await findAffectedRanges(db, records);
  const facts = await Facts.read(db, ['fillings', 'checks', 'inspections', 'exemptions'], ranges);
  return ranges.flatMap((range) =>
    judgeCylinderFillings(
      facts,
      range,
      facts.fillingsOf(range.barcode).filter(({ id }) => !omitted.includes(id)),
    ),
  );
}

/** Corrects the stored fillings around records that have just been stored, voided or restored. */
export async function correctNearbyFillings(context: Context, records: Values[]): Promise<Correction[]> {
  const corrections = await findCorrections(context.db, records);
  await applyCorrections(context, corrections);
  return corrections;
}
