/** Detects one barcode at two stations with too little time in between to carry a cylinder from one to the other. */
import { round } from 'lodash-es';
import type { EntityRow } from 'qiping/plugin';
import {
  createSupportingFigure,
  type Finding,
  hasTimeOfDay,
  HOUR,
  MINUTE,
  SECOND,
  weekOf,
} from '../finding.ts';

/** This is a straight-line speed, so it is generous for any road. */
const TOP_SPEED_KMH = 80;
/** By how much two stations' clocks may disagree. */
const CLOCK_ERROR = 5 * MINUTE;
/** Below this distance, a small error in a station's position would decide the result. */
const MIN_DISTANCE_KM = 5;
const EARTH_RADIUS_KM = 6371;

/** Fillings further apart than this are not compared. */
export const MAX_GAP_HOURS = 12;

export interface Coordinates {
  longitude: number;
  latitude: number;
}

export interface LocatedFilling extends Coordinates, Pick<EntityRow<'filling'>, 'id' | 'stationId'> {
  begin: number;
  seconds: number | null;
}

/** Two fillings of one barcode, the earlier first. */
export interface FillingPair extends Pick<EntityRow<'filling'>, 'ownerId'> {
  barcode: string;
  first: LocatedFilling;
  second: LocatedFilling;
}

export function kilometresBetween(a: Coordinates, b: Coordinates): number {
  const radians = (degrees: number): number => (degrees * Math.PI) / 180;
  const haversine = (degrees: number): number => Math.sin(radians(degrees) / 2) ** 2;
  const latitudeFactor = Math.cos(radians(a.latitude)) * Math.cos(radians(b.latitude));
  const chord = haversine(a.latitude - b.latitude) + latitudeFactor * haversine(a.longitude - b.longitude);
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(chord)));
}

export function detectClonedTags(pairs: FillingPair[]): Finding[] {
  return pairs.flatMap(({ barcode, ownerId, first, second }): Finding | [] => {
    const distance = kilometresBetween(first, second);
    const between = Math.max(0, second.begin - first.begin - (first.seconds ?? 0) * SECOND);
    const needed = (distance / TOP_SPEED_KMH) * HOUR;
    const isTimed = hasTimeOfDay(first.begin) && hasTimeOfDay(second.begin);
    if (!isTimed || distance < MIN_DISTANCE_KM || between + CLOCK_ERROR >= needed) return [];
    // The records cannot show which tag is the copy, but the owner is less likely to have it.
    const suspect = second.stationId === ownerId ? first : second;
    return {
      kind: 'clonedTag',
      stationId: suspect.stationId,
      week: weekOf(suspect.begin),
      subject: barcode,
      reason:
        '同一条码在两个单位充装，间隔的时间不够把气瓶运过去。可能是标签被复制，也可能是设备时间或单位坐标有误。',
      grounds: [
        createSupportingFigure('两站相距', `${round(distance, 1)} km`),
        createSupportingFigure('充装间隔', `${round(between / MINUTE)} min`),
        createSupportingFigure('路上至少需要', `${round(needed / MINUTE)} min`),
        createSupportingFigure('气瓶条码', barcode),
      ],
      fillingIds: [first.id, second.id],
    };
  });
}
