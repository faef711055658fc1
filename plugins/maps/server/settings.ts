/** A map's settings: its centre, and the places that it marks. */
import { compact, max, min, unzip } from 'lodash-es';
import { changesAny, isEmpty, msg, type SaveRule } from 'qiping/plugin';
import type { Boundaries, Bubble, Position } from '../protocol.ts';
import { pointsOf } from './geojson.ts';

const DEGREES = /^-?\d{1,3}(\.\d+)?$/;

const splitLines = (text: unknown): string[] =>
  compact(
    String(text ?? '')
      .split('\n')
      .map((line) => line.trim()),
  );

/** A line is a name, a longitude and a latitude, with spaces or commas between. */
function parseBubble(line: string): Bubble | undefined {
  const words = compact(line.split(/[\s,，]+/));
  const degrees = words.splice(-2);
  if (words.length === 0 || !degrees.every((word) => DEGREES.test(word))) return undefined;
  return { name: words.join(' '), value: degrees.map(Number) as Position };
}

export const parseBubbles = (text: unknown): Bubble[] => compact(splitLines(text).map(parseBubble));

/** Returns a function that tests whether a position lies in the boundaries' bounding box. */
function createBoundingBoxTest({ features }: Boundaries): (position: Position) => boolean {
  const edges = unzip(features.flatMap(pointsOf)).map(
    (values) => [min(values), max(values)] as [number, number],
  );
  return (position) =>
    edges.every(([least, most], axis) => Number(position[axis]) >= least && Number(position[axis]) <= most);
}

/**
 * A centre or a place outside the map, as when longitude and latitude are swapped, would leave the wall display blank.
 */
export const boundaryRule: SaveRule = async (drafts, { runtime }) => {
  for (const draft of drafts) {
    if (!changesAny(draft, 'centerLongitude', 'centerLatitude', 'bubbles')) continue;
    const { values, problems } = draft;
    const { content } = await runtime.files.get(String(values.content));
    const isOnMap = createBoundingBoxTest(JSON.parse(String(content)) as Boundaries);
    const center = [values.centerLongitude, values.centerLatitude].filter((value) => !isEmpty(value));
    if (center.length === 1)
      problems.push({ field: 'centerLongitude', message: msg('经度和纬度要一起填写') });
    else if (center.length === 2 && !isOnMap(center.map(Number) as Position))
      problems.push({ field: 'centerLongitude', message: msg('中心点不在地图范围内') });
    for (const line of splitLines(values.bubbles)) {
      const bubble = parseBubble(line);
      if (bubble && isOnMap(bubble.value)) continue;
      const message = msg(bubble ? '“{line}”不在地图范围内' : '“{line}”应写作：名称 经度 纬度', { line });
      problems.push({ field: 'bubbles', message });
    }
  }
};
