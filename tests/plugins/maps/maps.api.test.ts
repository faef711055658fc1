import { readFileSync } from 'node:fs';
import { find, map, pick, sumBy } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { withParams } from '../../../engine/schema/url.ts';
import { calculateRating } from '../../../plugins/risk/formula.ts';
import { useCity } from '../../support/city.ts';

const city = useCity();
const PAGE = 'Setting/Boundaries';
const [SHAPES, SETTING] = ['/cityres/110100/110100.json', '/cityres/110100/setting.json'];
const sample = (code) => readFileSync(`app/demo/boundaries/${code}.geojson`, 'utf8');

function upload(login, content, DivisionCode = '110100') {
  const body = new FormData();
  body.set('file', new Blob([content]), 'map.json');
  return city.call(login, withParams('/api/maps/boundaries', { DivisionCode }), { method: 'POST', body });
}

const edit = async (values) =>
  city.act('admin', PAGE, 'edit', { id: await city.idOf('boundary', 'division_code', '110100'), ...values });

function isInside([x, y], ring) {
  const crossed = ring.slice(1).filter(([x1, y1], index) => {
    const [x0, y0] = ring[index];
    return y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0);
  });
  return crossed.length % 2 === 1;
}

describe('boundaries', () => {
  test('anybody gets the two files, and every station of the demo stands in its own district', async () => {
    const [{ features }, setting] = [await city.get(null, SHAPES), await city.get(null, SETTING)];
    expect(setting).toMatchObject({
      bubbleData: [],
      dashboardMapCenter: null,
      mapZoom: 1.3,
      reviewNumber: null,
    });
    expect(map(features, 'properties.adcode')).toEqual(map(setting.divisions, 'code'));
    const { stations } = (await city.get('city', '/api/risk/stations')).survey;
    const astray = stations.filter(({ divisionCode, position }) => {
      const { geometry } = find(features, { properties: { adcode: divisionCode } });
      return !geometry.coordinates.some(([outline]) => isInside(position, outline));
    });
    expect([stations.length > 0, astray]).toEqual([true, []]);
  });

  test.each([
    '/cityres/990100/setting.json',
    '/cityres/x/x.json',
    '/cityres/110100/other.json',
    '/cityres/110105/110105.json',
  ])('%s is not found', async (url) => expect((await city.call(null, url)).status).toBe(404));

  test('the settings are edited, and a place off the map is refused', async () => {
    const values = {
      reviewNumber: '京S(2026)001号',
      mapZoom: 2,
      centerLongitude: 116.5,
      centerLatitude: 39.9,
    };
    expect((await edit({ ...values, bubbles: '应急 中心，116.4，39.9\n\n' })).status).toBe(200);
    expect((await edit({ centerLatitude: null })).body.Message).toContain('经度和纬度要一起填写');
    expect((await edit({ centerLongitude: 11.65 })).body.Message).toContain('中心点不在地图范围内');
    expect((await edit({ bubbles: '甲 39.9 116.4' })).body.Message).toContain(
      '“甲 39.9 116.4”不在地图范围内',
    );
    expect((await edit({ bubbles: '116.4 39.9' })).body.Message).toContain('应写作：名称 经度 纬度');
    expect(await city.get(null, SETTING)).toMatchObject({
      bubbleData: [{ name: '应急 中心', value: [116.4, 39.9] }],
      dashboardMapCenter: [116.5, 39.9],
      mapZoom: 2,
      reviewNumber: '京S(2026)001号',
    });
  });

  test('a refused upload names its cause and changes nothing', async () => {
    const before = await city.get(null, SETTING);
    const refusals = [
      [await upload('admin', sample('120100')), 400, '“和平区”（120101）不属于北京市'],
      [await upload('admin', sample('110100').padEnd(11 * 2 ** 20)), 413, '不能超过 10 MB'],
      [await upload('admin', sample('110100'), '110105'), 400, '区县使用所在市的地图'],
      [await upload('admin', sample('120100'), '990100'), 404, '990100'],
      [await upload('city', sample('110100')), 403, '权限'],
      [await upload(null, sample('110100')), 401, '登录'],
    ];
    for (const [{ status, body }, expected, cause] of refusals)
      expect([status, body.Message]).toEqual([expected, expect.stringContaining(cause)]);
    expect(await city.get(null, SETTING)).toEqual(before);
  });

  test("a city's administrator replaces its boundaries but not the province's, and the settings stay", async () => {
    await city.sql(`update qiping.account set role = 'administrator' where login_code = 'wall'`);
    const { features } = JSON.parse(sample('110100'));
    const content = `\uFEFF${JSON.stringify({ features: features.slice(1) }).replace(/"(\d{6})"/g, '$1')}`;
    expect((await upload('wall', content, '110000')).status).toBe(404);
    const before = await city.get(null, SETTING);
    expect((await upload('wall', content)).body).toEqual({
      shapeCount: 15,
      warnings: ['文件里没有东城区，它们只列在地图下方', '边界已更换，请核对审图号'],
    });
    const after = await city.get(null, SETTING);
    expect(after.edition).not.toBe(before.edition);
    expect({ ...after, edition: before.edition }).toEqual(before);
    expect((await city.get(null, SHAPES)).features[0].properties).toEqual({
      adcode: '110102',
      name: '西城区',
    });
    expect(
      await city.sql(`select deed from qiping.audit_log where entity = 'boundary' and login = 'wall'`),
    ).toEqual([{ deed: '上传边界文件' }]);
  });
});

describe('the risk map', () => {
  const risk = (login, params) => city.get(login, '/api/risk/stations', { CountPerPage: 500, ...params });
  const FACTORS = '/api/data/Regulatory/RiskFactors';

  test('every count is the rows that its link opens, and every score is the formula over them', async () => {
    const { survey, list } = await risk('city');
    for (const { filters, counts, ...rating } of [survey.whole, ...survey.regions, ...survey.stations]) {
      expect((await city.get('city', FACTORS, filters)).summary).toEqual(counts);
      expect(rating).toMatchObject(pick(calculateRating(counts), 'points', 'score', 'level'));
    }
    const worst = find(survey.stations, { id: list[0].id });
    for (const { filters, counts } of [
      survey.whole,
      find(survey.regions, { code: worst.divisionCode }),
      worst,
    ])
      for (const [DrillColumn, count] of Object.entries(counts))
        expect((await city.get('city', FACTORS, { ...filters, DrillColumn })).totalCount).toBe(count);
    for (const [name, count] of Object.entries(survey.whole.counts))
      expect([name, sumBy(survey.regions, `counts.${name}`)]).toEqual([name, count]);
    expect(list[0]).toMatchObject({ score: Math.max(...map(survey.stations, 'score')), ...worst.points });
  });

  test('a licence counts from the day after its last, and when it is not filled in', async () => {
    const pointsWith = async (expiry) => {
      await city.sql(`update station set licence_expiry = ${expiry} where station_code = 'S0001'`);
      return find((await risk('city')).list, { id: await city.idOf('station', 'station_code', 'S0001') })
        .licence;
    };
    const today = `(now() at time zone interval '+08:00')::date`;
    expect([await pointsWith(today), await pointsWith(`${today} - 1`), await pointsWith('null')]).toEqual([
      0, 15, 15,
    ]);
  });

  test('a district sees only itself, with the score that the city sees for it', async () => {
    const [own, all] = [await risk('district'), await risk('city')];
    expect(own.survey.whole).toBeUndefined();
    expect(own.survey.regions).toEqual([find(all.survey.regions, { code: '110105' })]);
    expect(map(own.list, 'id').sort()).toEqual(
      map(
        all.list.filter(({ divisionCode }) => divisionCode === '110105'),
        'id',
      ).sort(),
    );
    expect(await risk('district', { DivisionCode: '110108' })).toMatchObject({
      totalCount: 0,
      survey: { stations: [] },
    });
    for (const login of ['station', 'insurer'])
      expect((await city.call(login, '/api/risk/stations')).status).toBe(403);
  });

  test.each([
    ['DivisionCode=11', '不是六位的行政区划代码'],
    ['Level=dire', '可选：high, medium, low, unrated'],
    ['Levle=high', '是否应为 Level'],
  ])('%s is refused with the cause', async (query, cause) => {
    expect((await city.call('city', `/api/risk/stations?${query}`)).body.Message).toContain(cause);
  });
});
