/** The demo's map, for the regions that boundaries/ has one of. */
import { existsSync, readFileSync } from 'node:fs';
import { maxBy, meanBy, memoize, min, round } from 'lodash-es';
import { packagePath } from '../../../engine/server/package-path.ts';
import type { Boundaries, Position } from '../../../plugins/maps/protocol.ts';
import { readMapArea } from '../../../plugins/maps/server/areas.ts';
import { parseBoundaries } from '../../../plugins/maps/server/geojson.ts';
import { storeBoundaries } from '../../../plugins/maps/server/upload.ts';
import type { DemoContext } from '../context.ts';

/** Consecutive stations are placed this many radians apart, so that no two share a position. */
const GOLDEN_ANGLE = 2.4;

function readBoundaryFile(region: string): Buffer | undefined {
  const path = packagePath('app/demo/boundaries', `${region}.geojson`);
  return existsSync(path) ? readFileSync(path) : undefined;
}

const loadBoundaries = memoize((region: string): Boundaries | undefined => {
  const file = readBoundaryFile(region);
  return file && parseBoundaries(file, { code: region, name: region, divisions: [] }).boundaries;
});

/**
 * Returns a position for the station with this index. It is nearer to the district's centre than any point of the
 * border, and so lies inside.
 */
export function positionInDistrict(
  region: string,
  district: string,
  index: number,
): { longitude: number; latitude: number } | undefined {
  const shape = loadBoundaries(region)?.features.find(({ properties }) => properties.adcode === district);
  const border = maxBy(shape?.geometry.coordinates.flat(), 'length');
  if (!border) return undefined;
  const [x, y] = [0, 1].map((axis) => meanBy(border, (point) => point[axis])) as Position;
  const reach = 0.85 * Number(min(border.map((point) => Math.hypot(point[0] - x, point[1] - y))));
  const angle = index * GOLDEN_ANGLE;
  return {
    longitude: round(x + reach * Math.cos(angle), 6),
    latitude: round(y + reach * Math.sin(angle), 6),
  };
}

export async function addBoundaries({ context }: DemoContext): Promise<void> {
  const region = String(context.catalog.region.code);
  const file = readBoundaryFile(region);
  if (file) await storeBoundaries(context, await readMapArea(context.db, region), file);
}
