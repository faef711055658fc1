/** The rules that judge one filling by itself. The permit applies the same rules, before anything is weighed. */
import { compact } from 'lodash-es';
import { type EntityRow, normalizeName } from 'qiping/plugin';
import { isPlausibleTare, specKey, STATUS, type TareRange, VEHICLE } from '../archive/index.ts';
import {
  greatestNetWeightOf,
  hasImpossibleWeights,
  netWeightOf,
  type Readings,
  thousandths,
} from './readings.ts';

/** Verdicts are always reported in this order. */
export const VERDICTS = [
  'noArchive',
  'scrapped',
  'expired',
  'notInUse',
  'blacklisted',
  'thirdParty',
  'specDiffer',
  'overWeight',
  'noLimit',
  'overPressure',
  'lessFilling',
  'noBeforeCheck',
  'failedCheck',
  'tooFrequent',
  'noCertificate',
  'licenceExpired',
  'unlicensedMedium',
  'badReading',
] as const satisfies EntityRow<'filling'>['verdicts'];

export type { Readings };
export type Verdict = (typeof VERDICTS)[number];

/** An approved cylinder, as the archive had it at some moment. */
export interface ArchivedCylinder extends Pick<
  EntityRow<'cylinder'>,
  'id' | 'stationId' | 'divisionCode' | 'nextInspectionDate' | 'scrapDate' | 'spec' | 'fillLimit' | 'plateNum'
> {
  category: number;
  status: number;
  isBlacklisted: boolean;
  /** Every name of that spec, if it is a listed one. */
  specNames?: string[];
  tareRange?: TareRange;
  /** The medium's name, followed by its other names. */
  mediumNames: string[];
  byPressure: boolean;
  tare: number | null;
  workingPressure: number | null;
  /** The number of its use-registration certificate. */
  issuedNo?: string | null;
}

/** The facts as they were when the filling began. */
export interface Circumstances {
  /** The day in the project's time zone. */
  day: string;
  cylinder?: ArchivedCylinder;
  /** The filling station and the others in its unions. */
  mayFillFor: number[];
  licenceExpiry: string | null;
  /** The normalized names of the media that the licence lists. Undefined if it lists none. */
  licensedMedia?: string[];
  /** Whether the cylinder's vehicle was on the white list in the station's division. */
  hasVehiclePass?: boolean;
}

/** The verdicts, and the figures that they are based on. */
export interface Judgement extends Pick<
  EntityRow<'filling'>,
  'cylinderState' | 'netWeight' | 'excessWeight' | 'shortfall' | 'excessPressure'
> {
  verdicts: Verdict[];
}

const { normal: NORMAL, scrapped: SCRAPPED } = STATUS;
const TOLERATED_SHORTFALL_PERCENT = 5;

function excessOver(limit: number | null | undefined, amount: number | null | undefined): number | null {
  const excess = limit && amount ? thousandths(amount) - thousandths(limit) : 0;
  return excess > 0 ? excess / 1000 : null;
}

export function sortVerdicts(found: Partial<Record<Verdict, unknown>>): Verdict[] {
  return VERDICTS.filter((verdict) => found[verdict]);
}

function cylinderStateOf(
  { status, scrapDate, nextInspectionDate }: ArchivedCylinder,
  month: string,
): Judgement['cylinderState'] {
  if (status === SCRAPPED) return 'scrapped';
  if (month > scrapDate) return 'overdueUnscrapped';
  return month > nextInspectionDate ? 'overdueUninspected' : 'valid';
}

function differsFrom(
  { spec, specNames, mediumNames }: ArchivedCylinder,
  { cylinderSpec, mediumName }: Readings,
): boolean {
  const otherSpec =
    spec &&
    cylinderSpec &&
    spec !== cylinderSpec &&
    !(specNames ?? [spec]).map(specKey).includes(specKey(cylinderSpec));
  const otherMedium =
    mediumName &&
    mediumName !== mediumNames[0] &&
    !mediumNames.map(normalizeName).includes(normalizeName(mediumName));
  return Boolean(otherSpec || otherMedium);
}

/** Both the archive's medium and the record's must be licensed, because either may be what was filled. */
function isUnlicensed({ cylinder, licensedMedia }: Circumstances, { mediumName }: Readings): boolean {
  const media = compact([cylinder?.mediumNames[0], mediumName]);
  return licensedMedia !== undefined && media.some((name) => !licensedMedia.includes(normalizeName(name)));
}

function shortfallOf(netWeight: number | null, { presetWeight }: Readings): number | null {
  if (netWeight === null || !presetWeight) return null;
  const missing = thousandths(presetWeight) - thousandths(netWeight);
  return missing * 100 > thousandths(presetWeight) * TOLERATED_SHORTFALL_PERCENT ? missing / 1000 : null;
}

export function judgeSingleFilling(circumstances: Circumstances, record: Readings): Judgement {
  const { day, cylinder, mayFillFor, licenceExpiry, hasVehiclePass } = circumstances;
  const readings = isPlausibleTare(record.selfWeight ?? 0, cylinder?.tareRange)
    ? record
    : { ...record, selfWeight: null };
  // Without a plausible tare, the spec's highest tare gives the least that the cylinder can hold.
  const tare = cylinder?.tare || readings.selfWeight || cylinder?.tareRange?.maxTare;
  const leastTare = cylinder?.tare || readings.selfWeight || cylinder?.tareRange?.minTare;
  const byPressure = cylinder?.byPressure ?? false;
  const netWeight = byPressure ? null : netWeightOf(cylinder?.tare, readings);
  const excessWeight = excessOver(cylinder?.fillLimit, greatestNetWeightOf(tare, readings));
  const excessPressure = excessOver(cylinder?.workingPressure, readings.fillingPressure);
  const shortfall = shortfallOf(netWeight, readings);
  const cylinderState = cylinder ? cylinderStateOf(cylinder, day.slice(0, 7)) : null;
  const verdicts = sortVerdicts({
    noArchive: !cylinder,
    scrapped: cylinderState === 'scrapped' || cylinderState === 'overdueUnscrapped',
    expired: cylinderState === 'overdueUninspected',
    notInUse: cylinder && cylinder.status !== NORMAL && cylinder.status !== SCRAPPED,
    blacklisted: cylinder?.isBlacklisted,
    thirdParty: cylinder && cylinder.category !== VEHICLE && !mayFillFor.includes(cylinder.stationId),
    specDiffer: cylinder && differsFrom(cylinder, readings),
    overWeight: excessWeight,
    noLimit: cylinder && !(byPressure ? cylinder.workingPressure : cylinder.fillLimit),
    overPressure: excessPressure,
    lessFilling: shortfall,
    noCertificate: cylinder?.category === VEHICLE && !cylinder.issuedNo && !hasVehiclePass,
    licenceExpired: licenceExpiry !== null && day > licenceExpiry,
    unlicensedMedium: isUnlicensed(circumstances, readings),
    badReading: hasImpossibleWeights(byPressure ? null : leastTare, readings),
  });
  return { verdicts, cylinderState, netWeight, excessWeight, shortfall, excessPressure };
}
