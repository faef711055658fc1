import fc from 'fast-check';
import iconv from 'iconv-lite';
import { times } from 'lodash-es';
import { expect, test } from 'vitest';
import { createTranslator } from '../../../engine/schema/messages.ts';
import { RequestError } from '../../../engine/server/errors.ts';
import { parseBoundaries } from '../../../plugins/maps/server/geojson.ts';

const t = createTranslator();
const AREA = { code: '110100', name: '北京市', divisions: [{ code: '110105', name: '朝阳区' }] };
const RING = [
  [116, 39],
  [117, 39],
  [117, 40],
  [116, 39],
];

const feature = (properties = { adcode: '110105' }, coordinates = [RING], type = 'Polygon') => ({
  type: 'Feature',
  properties,
  geometry: { type, coordinates },
});
const file = (...features) => JSON.stringify({ type: 'FeatureCollection', features });
const read = (content) => parseBoundaries(Buffer.from(content), AREA);
const shaped = (coordinates, type) => file(feature({ adcode: '110105', name: '朝阳区' }, coordinates, type));

function causeOf(content) {
  try {
    read(content);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return t(error.phrase);
  }
}

test.each([
  ['a BOM', `\uFEFF${file(feature())}`],
  ['UTF-16', iconv.encode(file(feature({ name: '朝阳区' })), 'utf16')],
  ['GBK', iconv.encode(file(feature({ name: '朝阳区' })), 'gbk')],
  ['a numeric adcode', file(feature({ adcode: 110105 }))],
  ["Tianditu's gb", file(feature({ gb: '156110105' }))],
  ['a twelve-digit code in capitals', file(feature({ id: 7, XZQDM: '110105000000' }))],
  ["the code as the feature's id", file({ ...feature(null), id: '110105' })],
  ['heights', shaped([RING.map((point) => [...point, 43.5])])],
  ['an open ring', shaped([RING.slice(0, -1)])],
  ['an islet that was simplified away', shaped([[RING], [RING.slice(0, 2)]], 'MultiPolygon')],
  ['a lone feature', JSON.stringify(feature())],
])('a file with %s gives the same boundaries', (_, content) => {
  expect(read(content)).toEqual({
    boundaries: {
      type: 'FeatureCollection',
      features: [feature({ adcode: '110105', name: '朝阳区' }, [[RING]], 'MultiPolygon')],
    },
    warnings: [],
  });
});

test('a province’s counties join the division that they are counted under', () => {
  const hainan = { code: '460000', name: '海南省', divisions: [{ code: '469000', name: '省直辖县' }] };
  const content = Buffer.from(file(feature({ adcode: 469001 }), feature({ adcode: 469002 })));
  expect(parseBoundaries(content, hainan)).toMatchObject({
    boundaries: {
      features: [{ properties: { adcode: '469000' }, geometry: { coordinates: [[RING], [RING]] } }],
    },
    warnings: [],
  });
});

test('an exclave joins its district, and what is left out or missing is told', () => {
  const other = feature({ adcode: '110108' });
  const { boundaries, warnings } = read(
    file(other, feature({}, RING, 'LineString'), feature({ adcode: '110100' }), other),
  );
  expect(boundaries.features.map(({ geometry }) => geometry.coordinates)).toEqual([[[RING], [RING]]]);
  expect(warnings.map((warning) => t(warning))).toEqual([
    '略过了 2 个不是下级区划边界的要素',
    '文件里没有朝阳区，它们只列在地图下方',
  ]);
});

test.each([
  ['文件是空的', ' \n'],
  ['Shapefile、KML 等格式请先转换', '<?xml version="1.0"?><kml/>'],
  ['第 2 行第 10 个字符处有误', '{\n  "type" "FeatureCollection" }'],
  ['JSON', file(feature()).slice(0, -20)],
  ['TopoJSON', '{ "type": "Topology" }'],
  ['ECharts 压缩过', '{ "UTF8Encoding": true, "features": [] }'],
  ['没有 features 列表', '[1]'],
  ['没有北京市下级区划的边界', file(feature({ adcode: '110100' }))],
  ['第 2 个要素不是 GeoJSON 的 Feature', file(feature(), 5)],
  ['第 1 个要素“和平区”（120101）不属于北京市', file(feature({ adcode: 120101, name: '和平区' }))],
  ['“某区”没有六位的 adcode', file(feature({ name: '某区' }))],
  ['[39, 116] 应是经度在前', shaped([RING.map((point) => point.toReversed())])],
  ['不要使用投影坐标', shaped([[[12958000, 4852000]]])],
  ['不是两个数字', shaped([[['116', '39']]])],
  ['coordinates 与其几何类型不符', shaped(RING)],
  ['不足三个点', shaped([RING.slice(0, 2)])],
  ['501 个要素，最多只能有 500 个', file(...times(501, () => feature()))],
  ['200001 个点，最多只能有 200000 个', shaped([times(200_001, () => [1, 1])])],
])('a file is refused with the cause: %s', (cause, content) => {
  expect(causeOf(content)).toContain(cause);
});

test('any JSON in any place is refused or drawn, and never a crash', () => {
  const places = [
    (json) => JSON.stringify(json),
    (json) => file(json),
    (json) => file(feature(json)),
    (json) => file({ ...feature(), geometry: { type: 'GeometryCollection', geometries: json } }),
    (json) => shaped(json, 'MultiPolygon'),
    (json) => shaped([[...RING, json]]),
  ];
  fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom(...places), (json, place) => {
      if (causeOf(place(json))) return;
      const points = read(place(json)).boundaries.features.flatMap(({ geometry }) =>
        geometry.coordinates.flat(2),
      );
      expect(points.every(([x, y]) => Math.abs(x) <= 180 && Math.abs(y) <= 90)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});
