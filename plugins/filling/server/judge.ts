/** Gives new fillings their verdicts, and corrects the verdicts of stored fillings when nearby records arrive. */
import { difference, isEqual, map, round, union, uniq } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { type Sql, takeTurn } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { updateRows } from '../../../engine/server/write/store.ts';
import { dailyLimitFor } from '../controls.ts';
import { DAY, judgeInSequence, type Link, type Standing } from '../sequence.ts';
import { judgeAlone, type Readings, type Verdict } from '../verdicts.ts';
import type { StoredLink } from './facts-sql.ts';
import { Facts } from './facts.ts';
import { type Reach, reachesOf, timeOf } from './reaches.ts';

/**
 * Only one writer at a time may read and correct the records around a filling. The engine takes the same lock to write
 * a filling.
 */
export function takeFillingTurn(db: Sql): Promise<void> {
  return takeTurn(db, 'filling');
}

/** A stored filling whose verdicts or place in the sequence have changed. */
export interface Correction {
  before: StoredLink;
  values: Row & { verdicts: Verdict[] };
}

type AnyLink =
  StoredLink | (Link & Pick<StoredLink, 'tag' | 'fillingWeight' | 'endWeight'> & { values: Values });

const CORRECTED = [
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

function valuesOf(
  { verdicts, follows, dayCount }: Standing<AnyLink>,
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

function correctionOf(before: StoredLink, standing: Standing<AnyLink>, exempt: Verdict[]): Correction | [] {
  // A filling that was stored before verdicts existed is left alone: it was never judged, and could not record its
  // check.
  if (before.dayCount === null && !before.isTopUp) return [];
  const { verdicts, dayCount, follows } = standing;
  const is = [
    verdicts,
    dayCount,
    follows?.begin ?? null,
    follows?.fillingWeight ?? null,
    follows?.endWeight ?? null,
  ];
  if (
    isEqual(is, [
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
      ...valuesOf(standing, exempt),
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
function settle(facts: Facts, { barcode, from }: Reach, links: AnyLink[]): Correction[] {
  const hasFailedAt = (begin: number): boolean => facts.failedCheckAt(barcode, begin) !== undefined;
  return judgeInSequence(links, facts.clearancesOf(barcode), hasFailedAt).flatMap((standing) => {
    const { link, verdicts } = standing;
    const exempt = facts.exemptAmong(verdicts, link.tag, link.begin);
    if (!('values' in link))
      return link.begin >= from && !link.isVoidedByStation ? correctionOf(link, standing, exempt) : [];
    Object.assign(link.values, valuesOf(standing, exempt));
    return [];
  });
}

/** Derives the fields that a record may leave out. */
function derive(values: Values, begin: number, end: number | null): void {
  const { beginWeight, endWeight } = values as Readings;
  if (beginWeight && endWeight && endWeight >= beginWeight)
    values.fillingWeight ||= round(endWeight - beginWeight, 3);
  values.fillingSeconds = end !== null && end - begin < DAY ? (end - begin) / 1000 : null;
  values.operationTime = values.endTime ?? values.beginTime;
}

function judgeOne(values: Values, facts: Facts): AnyLink {
  const [barcode, begin] = [String(values.cylinderBarcode), timeOf(values)];
  const station = facts.station(Number(values.stationId));
  const end = values.endTime ? Date.parse(String(values.endTime)) : null;
  const circumstances = facts.circumstancesOf(station.id, barcode, begin);
  const { cylinder } = circumstances;
  derive(values, begin, end);
  const readings = values as Readings;
  const judgement = judgeAlone(circumstances, readings);
  // Without a weight before filling, the cylinder is assumed to have been empty.
  if (!readings.beginWeight && Number(judgement.netWeight) > 0) values.fillingWeight ||= judgement.netWeight;
  const dailyLimit = cylinder ? dailyLimitFor(cylinder.category, station.limits) : null;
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
  const reaches = await reachesOf(db, fillings);
  const stationIds = uniq(fillings.map(({ stationId }) => Number(stationId)));
  const facts = await Facts.read(
    db,
    [
      'stations',
      'cylinders',
      'pastCylinders',
      'media',
      'links',
      'checks',
      'inspections',
      'exemptions',
      'lockChanges',
    ],
    reaches,
    stationIds,
  );
  const corrections = reaches.flatMap((reach) =>
    settle(facts, reach, [
      ...facts.linksOf(reach.barcode),
      ...reach.records.map((values) => judgeOne(values, facts)),
    ]),
  );
  return { corrections, facts };
}

export async function applyCorrections({ db, catalog }: Context, corrections: Correction[]): Promise<void> {
  const entity = named(catalog.entities, 'filling');
  await updateRows(
    db,
    entity,
    CORRECTED.map((name) => named(entity.fields, name)),
    map(corrections, 'values'),
  );
}

/** Finds the corrections needed around these stored records, ignoring the fillings whose ids are in `omitted`. */
export async function correctionsAround(
  db: Sql,
  records: Values[],
  omitted: unknown[] = [],
): Promise<Correction[]> {
  if (records.length === 0) return [];
  await takeFillingTurn(db);
  const reaches = await reachesOf(db, records);
  const facts = await Facts.read(db, ['links', 'checks', 'inspections', 'exemptions'], reaches);
  return reaches.flatMap((reach) =>
    settle(
      facts,
      reach,
      facts.linksOf(reach.barcode).filter(({ id }) => !omitted.includes(id)),
    ),
  );
}

/** Corrects the stored fillings around records that have just been stored, voided or restored. */
export async function correctAround(context: Context, records: Values[]): Promise<Correction[]> {
  const corrections = await correctionsAround(context.db, records);
  await applyCorrections(context, corrections);
  return corrections;
}
