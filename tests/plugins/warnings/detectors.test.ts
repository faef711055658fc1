import fc from 'fast-check';
import { map, range, times } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { detectBulkChecks } from '../../../plugins/warnings/detectors/bulk-checks.ts';
import { detectClonedTags, kilometresBetween } from '../../../plugins/warnings/detectors/cloned-tags.ts';
import { detectOffBaseline } from '../../../plugins/warnings/detectors/off-baseline.ts';
import { detectTooFast } from '../../../plugins/warnings/detectors/too-fast.ts';
import { detectUniformWeights } from '../../../plugins/warnings/detectors/uniform-weights.ts';
import { HOUR, MINUTE, SECOND, shiftWeek, startOf, WEEK, weekOf } from '../../../plugins/warnings/finding.ts';
import { findItemsInRuns } from '../../../plugins/warnings/statistics.ts';

const MONDAY = '2026-03-09';
const MORNING = startOf(MONDAY) + 9 * HOUR + 7 * SECOND;
const SEEDED = { seed: 15, numRuns: 200 };

const valuesOf = (findings) => findings.map(({ grounds }) => map(grounds, 'value'));
const fillings = (count, vary) =>
  times(count, (id) => ({
    ...{
      id,
      stationId: 1,
      barcode: `B${id}`,
      category: 1,
      isFromDevice: true,
      balance: '01',
      spec: 'YSP35.5',
    },
    ...{ begin: MORNING + id * 2 * MINUTE, seconds: 70, weight: 14.5, endWeight: 31 },
    ...vary(id),
  }));

test('a week runs from Monday in China', () => {
  expect([weekOf(startOf(MONDAY)), weekOf(startOf(MONDAY) - 1)]).toEqual([MONDAY, '2026-03-02']);
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (time) => {
      const start = startOf(weekOf(time));
      return start <= time && time < start + WEEK && new Date(weekOf(time)).getUTCDay() === 1;
    }),
    SEEDED,
  );
});

test('an item is given once if any run that it lies in passes', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { maxLength: 30 }), fc.integer({ min: 1, max: 5 }), (passes, size) => {
      const items = range(passes.length);
      const starts = items.filter((start) => passes[start] && start + size <= items.length);
      expect(findItemsInRuns(items, size, (_, first) => passes[first])).toEqual(
        items.filter((item) => starts.some((start) => start <= item && item < start + size)),
      );
    }),
    SEEDED,
  );
});

describe('a cloned tag', () => {
  const found = (minutes, { north = 0.36, begin = MORNING, ownerId = 1 } = {}) => {
    const first = { id: 1, stationId: 1, longitude: 116, latitude: 40, begin, seconds: 60 };
    const second = {
      ...first,
      id: 2,
      stationId: 2,
      latitude: 40 + north,
      begin: begin + (minutes + 1) * MINUTE,
    };
    return detectClonedTags([{ barcode: 'B', ownerId, first, second }]);
  };

  test('is measured along the globe', () => {
    const [beijing, shanghai] = [
      { longitude: 116.4, latitude: 39.9 },
      { longitude: 121.47, latitude: 31.23 },
    ];
    expect(kilometresBetween(beijing, shanghai)).toBeCloseTo(1067, -1);
  });

  test("allows for the road and for the clocks, and suspects the station that is not the cylinder's owner", () => {
    expect(valuesOf(found(25))).toEqual([['40 km', '25 min', '30 min', 'B']]);
    expect(found(26)).toEqual([]);
    expect([1, 2, 3].map((ownerId) => found(5, { ownerId })[0].stationId)).toEqual([2, 1, 2]);
  });

  test('is not read into neighbours, or a ledger without times', () => {
    expect([found(0, { north: 0.03 }), found(-1, { begin: startOf(MONDAY) })]).toEqual([[], []]);
  });
});

describe('filling too fast', () => {
  const found = (count, vary) => detectTooFast(fillings(count, vary), MONDAY);

  test('takes five among ten, and names only those', () => {
    expect(found(40, (id) => id < 10 && id % 2 === 0 && { seconds: 9 })[0].fillingIds).toEqual([
      0, 2, 4, 6, 8,
    ]);
    expect(found(40, (id) => id % 3 === 0 && { seconds: 9 })).toEqual([]);
  });

  test('shows in the next beginning where a scale reports no end', () => {
    const hurried = (id) => ({ seconds: 0, begin: MORNING + id * 4 * SECOND });
    expect(valuesOf(found(8, hurried))).toEqual([['01', '7 / 8', '2.9 kg/s', '0.8 kg/s']]);
    for (const innocent of [
      () => ({ isFromDevice: false }),
      () => ({ balance: null }),
      (id) => ({ balance: `${id}` }),
    ])
      expect(found(8, (id) => ({ ...hurried(id), ...innocent(id) }))).toEqual([]);
  });

  test('allows for a clock without seconds', () => {
    const eachMinute = (count) => (id) => ({
      seconds: 0,
      begin: MORNING - 7 * SECOND + Math.floor(id / count) * MINUTE,
    });
    expect([found(30, eachMinute(3)).length, found(30, eachMinute(6)).length]).toEqual([0, 1]);
  });
});

test('uniform weights take a longer run on a coarser scale, and are not judged on the coarsest', () => {
  const found = (count, division) =>
    detectUniformWeights(
      fillings(count, (id) => ({ weight: 14, endWeight: 30 + (id % 9) * division })),
      MONDAY,
    ).length;
  expect([found(19, 0.01), found(20, 0.01), found(24, 0.05), found(25, 0.05)]).toEqual([0, 1, 0, 1]);
  expect([found(69, 0.1), found(70, 0.1), found(500, 0.2)]).toEqual([0, 1, 0]);
});

test('checks are in bulk when one person passes different cylinders at two seconds each', () => {
  const found = (count, vary) =>
    detectBulkChecks(
      times(count, (id) => ({
        id,
        stationId: 1,
        barcode: `B${id}`,
        stage: 'before',
        operatorName: 'A',
        time: MORNING,
        ...vary(id),
      })),
      MONDAY,
    ).length;
  const apart = (seconds) => (id) => ({ time: MORNING + id * seconds * SECOND });
  expect([found(15, apart(2)), found(14, apart(0)), found(200, apart(3))]).toEqual([1, 0, 0]);
  const onTheMinute = () => ({ time: MORNING - 7 * SECOND });
  expect([found(29, onTheMinute), found(30, onTheMinute)]).toEqual([0, 1]);
  for (const innocent of [
    () => ({ barcode: 'B' }),
    (id) => ({ operatorName: `${id % 5}` }),
    () => ({ time: startOf(MONDAY) }),
  ])
    expect(found(40, innocent)).toBe(0);
});

describe("a station's baseline", () => {
  const found = (currents, { weeksSince = 2, worked = 8, after = {} } = {}) => {
    const before = times(worked, (back) => [
      shiftWeek(MONDAY, -1 - back),
      { fillings: 400, breaches: 8, days: 7 },
    ]);
    const histories = currents.map(([count, breaches = 8, days = 7], stationId) => ({
      stationId,
      stationType: 1,
      weeks: { ...Object.fromEntries(before), [MONDAY]: { fillings: count, breaches, days }, ...after },
    }));
    return detectOffBaseline(histories, MONDAY, startOf(MONDAY) + weeksSince * WEEK);
  };

  test('moves with its peers', () => {
    expect(found([[900], [900], [900], [900]])).toEqual([]);
    expect(found([[900], [900], [900], [400]])).toMatchObject([{ stationId: 3, subject: 'volume' }]);
  });

  test('waits a week for late uploads before it believes a shortfall, but not a surge', () => {
    const city = [[400], [400], [400], [100], [900]];
    expect(map(found(city, { weeksSince: 1 }), 'stationId')).toEqual([4]);
    expect(map(found(city), 'stationId')).toEqual([3, 4]);
  });

  test('asks nothing of days on which the station was closed, unless it stays silent for two weeks', () => {
    const city = [[115, 2, 2], [390, 8, 2], [30, 0, 3], [0, 0, 0], ...times(5, () => [400])];
    const after = { [shiftWeek(MONDAY, 1)]: { fillings: 60, breaches: 0, days: 1 } };
    expect(map(found(city, { after }), 'stationId')).toEqual([2]);
    expect(valuesOf(found(city)).map((values) => values.slice(0, 3))).toEqual([
      ['30', '3', '171'],
      ['0', '0', '400'],
    ]);
  });

  test('holds for the share of breaches too, and a new station has none', () => {
    expect(valuesOf(found([[400, 60]]))).toEqual([['15% (60 / 400)', '2% (64 / 3200)', '13.4 σ']]);
    expect(found([[2000, 600]], { worked: 5 })).toEqual([]);
  });
});
