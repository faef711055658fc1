/** Parses an uploaded GeoJSON file into boundaries that can be drawn, or explains why it cannot. */
import iconv from 'iconv-lite';
import {
  attempt,
  differenceBy,
  find,
  groupBy,
  isEqual,
  isError,
  map,
  round,
  sumBy,
  truncate,
} from 'lodash-es';
import {
  isBelow,
  isObject,
  type Json,
  type JsonObject,
  lineageOf,
  type Message,
  type MessageValues,
  msg,
  RequestError,
} from 'qiping/plugin';
import {
  type Boundaries,
  BOUNDARY_LIMITS,
  type Division,
  type Polygon,
  type Position,
  type Shape,
} from '../protocol.ts';

export interface Area extends Division {
  divisions: Division[];
}

/**
 * The properties in which map services put a feature's code and name, in any letter case. Tianditu's `gb` starts with
 * China's 156.
 */
const CODE_KEYS = ['adcode', 'gb', 'code', 'pac', 'xzqdm', 'id'];
const NAME_KEYS = ['name', 'xzqmc'];
const CODE = /^(?:156)?([1-9]\d{5})(?:0{3}|0{6})?$/;
const UTF16_MARKS = ['fffe', 'feff'];
/** Six decimals of a degree are about a tenth of a metre. */
const DECIMALS = 6;

const unreadable = (text: string, values?: MessageValues): RequestError =>
  new RequestError('unreadableFile', msg(text, values));

function decode(bytes: Buffer): string {
  if (UTF16_MARKS.includes(bytes.toString('hex', 0, 2))) return iconv.decode(bytes, 'utf16');
  const text = attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  return isError(text) ? iconv.decode(bytes, 'gb18030') : text;
}

function parse(text: string): Json {
  if (text.trim() === '') throw unreadable('文件是空的');
  if (!/^\s*[{[]/.test(text)) throw unreadable('文件不是 GeoJSON；Shapefile、KML 等格式请先转换');
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    const offset = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? NaN);
    if (isNaN(offset)) throw unreadable('文件不是完整、有效的 JSON');
    const before = text.slice(0, offset);
    const [line, column] = [before.split('\n').length, offset - before.lastIndexOf('\n')];
    throw unreadable('文件不是有效的 JSON：第 {line} 行第 {column} 个字符处有误', { line, column });
  }
}

function parseFeatures(json: Json): Json[] {
  const { type, features, UTF8Encoding } = isObject(json) ? json : ({} as JsonObject);
  if (type === 'Topology') throw unreadable('这是 TopoJSON，请转换为 GeoJSON');
  if (UTF8Encoding) throw unreadable('这是 ECharts 压缩过的地图，请上传未压缩的 GeoJSON');
  if (type === 'Feature') return [json];
  if (!Array.isArray(features))
    throw unreadable('文件应是 GeoJSON 的 FeatureCollection，但其中没有 features 列表');
  if (features.length <= BOUNDARY_LIMITS.features) return features;
  throw new RequestError(
    'tooLarge',
    msg('文件有 {count} 个要素，最多只能有 {limit} 个', {
      count: features.length,
      limit: BOUNDARY_LIMITS.features,
    }),
  );
}

function expectArray(value: Json | undefined, label: Message): Json[] {
  if (Array.isArray(value)) return value;
  throw unreadable('{label}的 coordinates 与其几何类型不符', { label });
}

function parsePosition(value: Json, label: Message): Position {
  const [longitude, latitude] = expectArray(value, label);
  if (typeof longitude !== 'number' || typeof latitude !== 'number')
    throw unreadable('{label}有不是两个数字的坐标', { label });
  if (Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90)
    return [round(longitude, DECIMALS), round(latitude, DECIMALS)];
  const values = { label, longitude, latitude };
  throw Math.abs(longitude) <= 90 && Math.abs(latitude) <= 180
    ? unreadable('{label}的坐标 [{longitude}, {latitude}] 应是经度在前、纬度在后', values)
    : unreadable('{label}的坐标 [{longitude}, {latitude}] 不是经纬度，请不要使用投影坐标', values);
}

/** An open ring is closed. A ring with no area, as simplification leaves of a small island, is dropped. */
function parsePolygon(rings: Json | undefined, label: Message): Polygon {
  const closed = expectArray(rings, label).map((ring) => {
    const points = expectArray(ring, label).map((point) => parsePosition(point, label));
    return isEqual(points[0], points.at(-1)) ? points : [...points, ...points.slice(0, 1)];
  });
  const encloses = (ring: Position[] = []): boolean => ring.length > 3;
  return encloses(closed[0]) ? closed.filter(encloses) : [];
}

/** Undefined for a feature that is no area, such as a border line or a seat of government. */
function parsePolygons(geometry: Json | undefined, label: Message): Polygon[] | undefined {
  if (!isObject(geometry)) return undefined;
  const parts = geometry.type === 'GeometryCollection' ? expectArray(geometry.geometries, label) : [geometry];
  const given = parts.filter(isObject).flatMap(({ type, coordinates }) => {
    if (type === 'Polygon') return [coordinates];
    return type === 'MultiPolygon' ? expectArray(coordinates, label) : [];
  });
  if (given.length === 0) return undefined;
  const polygons = given.map((rings) => parsePolygon(rings, label)).filter((rings) => rings.length > 0);
  if (polygons.length === 0) throw unreadable('{label}的边界不足三个点', { label });
  return polygons;
}

function readProperties(keys: string[], { id, properties }: JsonObject): string[] {
  const entries = Object.entries({ id, ...(isObject(properties) && properties) });
  return keys
    .flatMap((key) => entries.filter(([name]) => name.toLowerCase() === key))
    .flatMap(([, value]) =>
      typeof value === 'string' || typeof value === 'number' ? String(value).trim() : [],
    );
}

/**
 * A feature without a code is matched by name. Returns undefined for a feature that is not an area, or is the whole
 * area.
 */
function parseDivisionFeature(
  feature: Json,
  index: number,
  area: Area,
): (Division & { polygons: Polygon[] }) | undefined {
  if (!isObject(feature)) throw unreadable('第 {place} 个要素不是 GeoJSON 的 Feature', { place: index + 1 });
  const name = truncate(readProperties(NAME_KEYS, feature)[0], { length: 40 });
  const label = msg(name ? '第 {place} 个要素“{name}”' : '第 {place} 个要素', { place: index + 1, name });
  const polygons = parsePolygons(feature.geometry, label);
  if (!polygons) return undefined;
  const code =
    readProperties(CODE_KEYS, feature).flatMap((text) => CODE.exec(text)?.[1] ?? [])[0] ??
    find([...area.divisions, area], { name })?.code;
  if (!code)
    throw unreadable('{label}没有六位的 adcode，名称也不是{area}的下级区划', { label, area: area.name });
  if (code === area.code) return undefined;
  if (!isBelow(code, area.code))
    throw unreadable('{label}（{code}）不属于{area}', { label, code, area: area.name });
  // A province's map may be drawn in districts, so each is merged into the division above it that the area lists.
  const division = area.divisions.find((each) => lineageOf(code).includes(each.code));
  return { code: division?.code ?? code, name: division?.name ?? (name || code), polygons };
}

export const pointsOf = ({ geometry }: Shape): Position[] => geometry.coordinates.flat(2);

export function parseBoundaries(bytes: Buffer, area: Area): { boundaries: Boundaries; warnings: Message[] } {
  const given = parseFeatures(parse(decode(bytes)));
  const parts = given.flatMap((feature, index) => parseDivisionFeature(feature, index, area) ?? []);
  if (parts.length === 0)
    throw unreadable('文件里没有{area}下级区划的边界（Polygon 或 MultiPolygon）', { area: area.name });
  // An exclave often comes as a feature of its own.
  const features = Object.entries(groupBy(parts, 'code')).map(([adcode, same]): Shape => ({
    type: 'Feature',
    properties: { adcode, name: same[0]?.name ?? adcode },
    geometry: { type: 'MultiPolygon', coordinates: same.flatMap(({ polygons }) => polygons) },
  }));
  const [count, limit] = [sumBy(features, (shape) => pointsOf(shape).length), BOUNDARY_LIMITS.points];
  if (count > limit)
    throw new RequestError(
      'tooLarge',
      msg('边界共有 {count} 个点，最多只能有 {limit} 个，请先简化', { count, limit }),
    );

  const warnings: Message[] = [];
  if (parts.length < given.length)
    warnings.push(msg('略过了 {count} 个不是下级区划边界的要素', { count: given.length - parts.length }));
  const names = map(differenceBy(area.divisions, parts, 'code'), 'name').map((name) => msg(name));
  if (names.length > 0) warnings.push(msg('文件里没有{names}，它们只列在地图下方', { names }));
  return { boundaries: { type: 'FeatureCollection', features }, warnings };
}
