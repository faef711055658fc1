/** Answers the filling rules' questions from the rows that one statement has read. */
import { CompiledQuery } from 'kysely';
import { compact, filter, find, map, memoize, min, uniq } from 'lodash-es';
import { caseKey, dayOf, groupIgnoringCase, lineageOf, queryPrepared, type Sql } from 'qiping/plugin';
import {
  indexSpecs,
  isPlausibleTare,
  listLicensedNames,
  listSpecNames,
  type Spec,
  specKey,
  STATUS,
} from '../../archive/index.ts';
import type { Lock, LockChange } from '../controls.ts';
import { type Check, isPassedBeforeCheck, findFailedCheck, type PassedInspection } from '../failed-check.ts';
import type { PassedCheck } from '../sequence.ts';
import type { ArchivedCylinder, Circumstances, Verdict } from '../verdicts.ts';
import {
  type CylinderState,
  buildFactsSql,
  type FactRows,
  type PastState,
  type StationFacts,
  type StoredFilling,
  type BarcodeRange,
  type ValidityPeriod,
} from './facts-sql.ts';
import { listMediumNames } from '../../archive/server/index.ts';

/** Uses a map and not an object, because a barcode can be any text, including `constructor`. */
function byBarcode<T extends { barcode: string }>(rows: T[] | undefined): (barcode: string) => T[] {
  const groups = groupIgnoringCase(rows ?? [], ({ barcode }) => barcode);
  return (barcode) => groups.get(barcode) ?? [];
}

const isValidAt = (time: number, { since, until }: ValidityPeriod): boolean => since <= time && time < until;

export class Facts {
  readonly fillingsOf: (barcode: string) => StoredFilling[];
  readonly checksOf: (barcode: string) => Check[];
  readonly locks: Lock[];
  private readonly inspectionsOf: (barcode: string) => PassedInspection[];
  private readonly licensedNamesOf = memoize((list: string | undefined) =>
    listLicensedNames(list, map([...this.media.values()], 'mediumNames')),
  );
  private readonly exemptionsOf: (barcode: string) => FactRows['exemptions'];
  private readonly statesOf: (barcode: string) => CylinderState[];
  private readonly media: Map<number, Pick<ArchivedCylinder, 'mediumNames' | 'byPressure'>>;
  private readonly findSpec: (name: string) => Spec | undefined;

  private constructor(private readonly found: Partial<FactRows>) {
    this.fillingsOf = byBarcode(found.fillings);
    this.checksOf = byBarcode(found.checks);
    this.inspectionsOf = byBarcode(found.inspections);
    this.statesOf = byBarcode([...(found.pastCylinders ?? []), ...(found.cylinders ?? [])]);
    this.exemptionsOf = byBarcode(found.exemptions);
    this.locks = found.locks ?? [];
    const specs = indexSpecs(found.specs ?? []);
    this.findSpec = memoize((name: string) => specs.get(specKey(name)));
    this.media = new Map(
      found.media?.map((medium) => [
        medium.id,
        { mediumNames: listMediumNames(medium), byPressure: medium.byPressure },
      ]),
    );
  }

  static async read(
    db: Sql,
    wanted: (keyof FactRows)[],
    ranges: BarcodeRange[],
    stationIds: number[] = [],
  ): Promise<Facts> {
    const lists = [
      map(ranges, 'barcode').map(caseKey),
      map(ranges, 'since'),
      map(ranges, 'until'),
      stationIds,
    ];
    const isSingle = ranges.length <= 1 && stationIds.length <= 1;
    const text = buildFactsSql(wanted.includes('cylinders') ? [...wanted, 'specs'] : wanted, isSingle);
    // A batch does not use a prepared statement, because its best plan depends on its size.
    const [found = {}] = isSingle
      ? await queryPrepared<Partial<FactRows>>(
          db,
          text,
          lists.map(([value = null]) => value),
        )
      : (await db.executeQuery<Partial<FactRows>>(CompiledQuery.raw(text, lists))).rows;
    return new Facts(found);
  }

  passedChecksOf(barcode: string): PassedCheck[] {
    return this.checksOf(barcode).filter(isPassedBeforeCheck);
  }

  /** Returns the failed check that blocks a filling that begins at this time, if there is one. */
  failedCheckAt(barcode: string, time: number): Check | undefined {
    return findFailedCheck(time, this.checksOf(barcode), this.inspectionsOf(barcode));
  }

  /**
   * Returns those verdicts that the white list lifted for the cylinder at that time. An entry never lifts a check that
   * failed after its approval.
   */
  exemptAmong(verdicts: Verdict[], barcode: string, time: number, begin = time): Verdict[] {
    const knownSince = (verdict: Verdict): number =>
      (verdict === 'failedCheck' && this.failedCheckAt(barcode, begin)?.received) || 0;
    return verdicts.filter((verdict) =>
      this.exemptionsOf(barcode).some(
        (entry) => entry.verdict === verdict && isValidAt(time, entry) && knownSince(verdict) <= entry.since,
      ),
    );
  }

  lockChangesAt(stationId: number): LockChange[] {
    return filter(this.found.lockChanges, { stationId });
  }

  station(id: number): StationFacts {
    return find(this.found.stations, { id }) as StationFacts;
  }

  /**
   * The archive's spellings of the barcode, the exact one first. There are several only for cylinders registered while
   * letter case still mattered.
   */
  private spellingsOf(barcode: string): string[] {
    const states = this.statesOf(barcode);
    return uniq(map([...filter(states, { barcode }), ...filter(states, 'isApproved')], 'barcode'));
  }

  /**
   * The barcodes of other cylinders that differ from this one only in letter case. A scan could have come from any of
   * them.
   */
  caseVariantsOf(barcode: string): string[] {
    return this.spellingsOf(barcode)
      .slice(1)
      .filter((spelling) => {
        const status = this.cylinderAt(spelling, Infinity)?.status;
        return status !== undefined && status !== STATUS.deleted;
      });
  }

  /** Returns the cylinder as it was at that time. For a time before its registration, that is its oldest state. */
  cylinderAt(barcode: string, time: number): (ArchivedCylinder & CylinderState) | undefined {
    const [spelling] = this.spellingsOf(barcode);
    const state = this.statesOf(barcode).find(
      ({ until, barcode: own }) => own === spelling && (until === null || until > time),
    );
    const medium = state?.isApproved ? this.media.get(state.mediumId) : undefined;
    return state && medium && { ...state, ...medium, ...this.applySpec(state) };
  }

  /**
   * A tare outside the spec's range is treated as missing, so that it is not sent to a scale and cannot hide an
   * overfill.
   */
  private applySpec({
    spec,
    mediumId,
    fillLimit,
    tare,
  }: CylinderState): Pick<ArchivedCylinder, 'specNames' | 'tareRange' | 'tare'> {
    const named = this.findSpec(spec ?? '');
    // A manufacturer's own model name was matched to a spec by volume, so that spec is found again by its fill limit.
    const tareRange = named ?? (fillLimit ? find(this.found.specs, { mediumId, fillLimit }) : undefined);
    return {
      specNames: named && listSpecNames(named),
      tareRange,
      tare: tare && isPlausibleTare(tare, tareRange) ? tare : null,
    };
  }

  circumstancesOf(stationId: number, barcode: string, time: number): Circumstances {
    const { unionMembers, licenceExpiry, media, pastLicences, divisionCode } = this.station(stationId);
    const cylinder = this.cylinderAt(barcode, time);
    const isCurrent = ({ until }: PastState): boolean => until === null || until > time;
    return {
      day: dayOf(new Date(time)),
      cylinder,
      hasVehiclePass: cylinder?.passes?.some(
        (pass) => lineageOf(divisionCode).includes(pass.divisionCode) && isValidAt(time, pass),
      ),
      mayFillFor: [
        stationId,
        ...map(
          unionMembers.filter((member) => member.since <= time && isCurrent(member)),
          'id',
        ),
      ],
      // The earlier expiry applies: a renewal does not cover the lapse before it, and a date that was moved earlier was
      // wrong all along.
      licenceExpiry: min(compact([licenceExpiry, pastLicences.find(isCurrent)?.expiry])) ?? null,
      // For a time before the licence listed any media, its first list applies.
      licensedMedia: this.licensedNamesOf(
        compact([...map(pastLicences.filter(isCurrent), 'media'), media])[0],
      ),
    };
  }
}
