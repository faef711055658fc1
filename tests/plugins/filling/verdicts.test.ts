import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { map, reject } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import {
  findDailyLimit,
  findBlockingLock,
  findVerdictResponse,
  wasLocked,
} from '../../../plugins/filling/controls.ts';
import { findFailedCheck } from '../../../plugins/filling/failed-check.ts';
import { listLicensedNames } from '../../../plugins/archive/licensed-media.ts';
import { judgeInSequence, affectedRange } from '../../../plugins/filling/sequence.ts';
import { judgeSingleFilling, VERDICTS } from '../../../plugins/filling/verdicts.ts';

const LPG = {
  id: 1,
  stationId: 1,
  divisionCode: '110105',
  category: 1,
  status: 0,
  isBlacklisted: false,
  nextInspectionDate: '2026-05',
  scrapDate: '2030-05',
  spec: 'YSP35.5',
  mediumNames: ['液化石油气', 'LPG'],
  byPressure: false,
  tare: 16.5,
  fillLimit: 14.9,
  workingPressure: 2.1,
  plateNum: null,
};
const OXYGEN = { byPressure: true, fillLimit: null, workingPressure: 15 };

const judge = (cylinder, readings = {}, around = {}) =>
  judgeSingleFilling(
    {
      day: '2026-05-31',
      cylinder: cylinder && { ...LPG, ...cylinder },
      mayFillFor: [1],
      licenceExpiry: null,
      ...around,
    },
    readings,
  );

describe('a filling by itself', () => {
  test.each([
    ['a sound one on the last day of its inspection month', {}, { endWeight: 31 }, {}, []],
    ['the day after', {}, {}, { day: '2026-06-01' }, ['expired']],
    ['past its life, which is not also expired', {}, {}, { day: '2030-06-01' }, ['scrapped']],
    ['the last day of its life', { nextInspectionDate: '2030-05' }, {}, { day: '2030-05-31' }, []],
    ['scrapped by status', { status: 2 }, {}, {}, ['scrapped']],
    ...[5, 6, 7, 8, 9, 10].map((status) => [`status ${status}`, { status }, {}, {}, ['notInUse']]),
    ['blacklisted', { isBlacklisted: true }, {}, {}, ['blacklisted']],
    ["another station's", { stationId: 2 }, {}, {}, ['thirdParty']],
    ["an ally's", { stationId: 2 }, {}, { mayFillFor: [1, 2] }, []],
    ["another station's on a vehicle", { stationId: 2, category: 3, issuedNo: 'N' }, {}, {}, []],
    ['a vehicle with no certificate', { category: 3 }, {}, {}, ['noCertificate']],
    ['a vehicle on the white list', { category: 3 }, {}, { hasVehiclePass: true }, []],
    ['another spec', {}, { cylinderSpec: 'YSP118' }, {}, ['specDiffer']],
    ['another medium', {}, { mediumName: '丙烷' }, {}, ['specDiffer']],
    [
      'the same spec and medium, spelt otherwise',
      {},
      { cylinderSpec: 'ysp-35.5', mediumName: 'lpg' },
      {},
      [],
    ],
    ['exactly at the limit', {}, { endWeight: 31.4 }, {}, []],
    ['a gram above it', {}, { endWeight: 31.401 }, {}, ['overWeight']],
    ["a tare that is not the archive's", {}, { selfWeight: 18, endWeight: 32 }, {}, ['overWeight']],
    [
      "the record's tare, where the archive has none",
      { tare: null },
      { selfWeight: 18, endWeight: 32 },
      {},
      [],
    ],
    [
      'no end weight, but enough to work it out',
      {},
      { beginWeight: 20, endWeight: 0, fillingWeight: 12 },
      {},
      ['overWeight'],
    ],
    [
      'no tare at all, and too much put in',
      { tare: null },
      { endWeight: 40, fillingWeight: 15 },
      {},
      ['overWeight'],
    ],
    ['the amount put in as the end weight', {}, { endWeight: 20, fillingWeight: 20 }, {}, ['overWeight']],
    [
      'too much put in, whatever the weights say',
      {},
      { endWeight: 31, fillingWeight: 15 },
      {},
      ['overWeight'],
    ],
    [
      'too much between the two weights',
      {},
      { beginWeight: 10, endWeight: 31, fillingWeight: 14 },
      {},
      ['overWeight'],
    ],
    [
      'too much, under a tare typed as 165',
      { tare: 165 },
      { selfWeight: 16.5, endWeight: 36.5 },
      {},
      ['overWeight', 'badReading'],
    ],
    ['an end weight below the tare', {}, { endWeight: 14.5, presetWeight: 14.5 }, {}, ['badReading']],
    ['an end weight below the weight before', {}, { beginWeight: 30, endWeight: 29 }, {}, ['badReading']],
    [
      'a sound weight at too high a pressure',
      {},
      { endWeight: 31, fillingPressure: 3 },
      {},
      ['overPressure'],
    ],
    ['no working pressure', { ...OXYGEN, workingPressure: null }, { fillingPressure: 30 }, {}, ['noLimit']],
    ['a medium that the licence lacks', {}, {}, { licensedMedia: ['氧气'] }, ['unlicensedMedium']],
    [
      'a top-up whose end weight repeats the amount',
      {},
      { beginWeight: 25, endWeight: 14, fillingWeight: 14 },
      {},
      ['overWeight'],
    ],
    ['no limit', { fillLimit: null }, { endWeight: 99 }, {}, ['noLimit']],
    [
      'at the working pressure, with a weight of gas',
      OXYGEN,
      { fillingPressure: 15, fillingWeight: 9 },
      {},
      [],
    ],
    ['above it', OXYGEN, { fillingPressure: 15.01 }, {}, ['overPressure']],
    ['filled by pressure although it should be weighed', {}, { fillingPressure: 3 }, {}, ['overPressure']],
    ['exactly 5% short', {}, { presetWeight: 14, endWeight: 29.8 }, {}, []],
    ['a gram more', {}, { presetWeight: 14, endWeight: 29.799 }, {}, ['lessFilling']],
    ['on the last day of the licence', {}, {}, { licenceExpiry: '2026-05-31' }, []],
    ['the day after', {}, {}, { licenceExpiry: '2026-05-30' }, ['licenceExpired']],
    [
      'no archive',
      undefined,
      { cylinderSpec: 'X', selfWeight: 1, endWeight: 99, fillingPressure: 99 },
      {},
      ['noArchive'],
    ],
    [
      'several at once',
      { status: 7, isBlacklisted: true },
      { endWeight: 40 },
      { day: '2027-01-01' },
      ['expired', 'notInUse', 'blacklisted', 'overWeight'],
    ],
  ])('%s', (_, cylinder, readings, around, verdicts) => {
    expect(judge(cylinder, readings, around).verdicts).toEqual(verdicts);
  });

  test('the excess is exact to the gram for any tare and limit', () => {
    const grams = fc.integer({ min: 1000, max: 300_000 });
    fc.assert(
      fc.property(grams, grams, fc.integer({ min: -2, max: 2 }), (tare, limit, over) => {
        const { excessWeight } = judge(
          { tare: tare / 1000, fillLimit: limit / 1000 },
          { endWeight: (tare + limit + over) / 1000 },
        );
        expect(excessWeight).toBe(over > 0 ? over / 1000 : null);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  test('the dictionary has a label for every verdict', () => {
    expect(
      Object.keys(JSON.parse(readFileSync('schemas/filling/dictionaries/verdict.json', 'utf8')).items),
    ).toEqual([...VERDICTS, 'locked']);
  });
});

describe('a filling among the records around it', () => {
  const time = (text) => Date.parse(`2026-03-${text}+08:00`);
  const link = (begin, end = undefined) => ({
    stationId: 1,
    guid: begin,
    begin: time(begin),
    end: end ? time(end) : null,
    dailyLimit: 2,
    verdicts: [],
  });
  const isCleared = (checkTime, stationId = 1) =>
    judgeInSequence([link('10T09:00')], [{ stationId, time: time(checkTime) }])[0].verdicts.length === 0;

  test('a check counts for 24 hours, at its own station', () => {
    expect(
      ['10T09:00:00', '09T09:00:00', '09T08:59:59', '10T09:00:01'].map((each) => isCleared(each)),
    ).toEqual([true, true, false, false]);
    expect(isCleared('10T08:00', 2)).toBe(false);
  });

  test("a top-up follows the last one's end, also across midnight, and does not count towards the limit", () => {
    const links = [
      link('10T08:00', '10T08:40'),
      link('10T09:09'),
      link('10T09:39'),
      link('10T23:50'),
      link('11T00:10'),
      link('11T07:00'),
    ];
    const standings = judgeInSequence(links, []);
    expect(map(standings, 'dayCount')).toEqual([1, null, 2, 3, null, 1]);
    expect(standings.map(({ verdicts }) => verdicts.includes('tooFrequent'))).toEqual([
      false,
      false,
      false,
      true,
      false,
      false,
    ]);
  });

  test('a filling that claims to last all day makes no top-ups of the rest', () => {
    expect(map(judgeInSequence([link('10T01:00', '10T23:00'), link('10T09:00')], []), 'dayCount')).toEqual([
      1, 2,
    ]);
  });

  test('a new record changes no standing outside its reach, and those inside need nothing from before it', () => {
    const minutes = fc
      .integer({ min: 0, max: 6 * 48 })
      .map((halfHours) => time('01T00:00') + halfHours * 29 * 60_000);
    const links = fc.array(fc.tuple(minutes, fc.integer({ min: 0, max: 2000 })), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    });
    fc.assert(
      fc.property(links, fc.array(minutes, { maxLength: 6 }), (spans, times) => {
        const [fresh, ...stored] = spans.map(([begin, length], index) => ({
          ...link('01T00:00'),
          guid: `g${index}`,
          begin,
          end: begin + length * 60_000,
        }));
        const checks = times.map((each) => ({ stationId: 1, time: each }));
        const { since, from, until } = affectedRange([fresh.begin]);
        const isInside = ({ link: { begin } }) => begin >= from && begin < until;
        const whole = judgeInSequence([fresh, ...stored], checks);
        const near = judgeInSequence(
          [fresh, ...stored].filter(({ begin }) => begin >= since && begin < until),
          checks.filter((each) => each.time >= since),
        );
        expect(near.filter(isInside)).toEqual(whole.filter(isInside));
        expect(reject(whole, isInside)).toEqual(reject(judgeInSequence(stored, checks), isInside));
      }),
      { seed: 11, numRuns: 300 },
    );
  });
});

test('a failed check stands whatever the order of the records, also against a pass in the same second', () => {
  const check = fc.record({
    time: fc.integer({ min: 0, max: 5 }),
    passed: fc.boolean(),
    stage: fc.constant('before'),
  });
  fc.assert(
    fc.property(fc.array(check), fc.integer({ min: 0, max: 5 }), (checks, begin) => {
      const latest = Math.max(...map(checks, 'time').filter((time) => time <= begin));
      const stands = checks.some(({ time, passed }) => time === latest && !passed);
      expect(findFailedCheck(begin, checks, [])?.time).toBe(stands ? latest : undefined);
    }),
    { seed: 13 },
  );
});

test.each([
  ['LPG, 氧气', ['液化石油气', '氧气']],
  ['液化石油气（限民用）', ['液化石油气']],
  ['天然气和二氧化碳', ['二氧化碳', '压缩天然气', '液化天然气']],
  ['高纯氧气/丙烷', ['氧气']],
  ['见许可证', undefined],
  ['压缩气体、高压液化气体、低温液化气体', undefined],
  ['二氧化碳气体', ['二氧化碳']],
  ['', undefined],
])('a licence that says "%s" covers %j', (list, covered) => {
  const known = [
    ['液化石油气', 'LPG', '液化气'],
    ['氧气', '氧', 'O2'],
    ['二氧化碳', 'CO2'],
    ['压缩天然气'],
    ['液化天然气'],
  ];
  const names = listLicensedNames(list, known);
  expect(names && map(known, 0).filter((name) => names.includes(name))).toEqual(covered);
});

describe('controls', () => {
  const [city, district, station] = [
    { divisionCode: '110100', stationId: null },
    { divisionCode: '110105', stationId: null },
    { divisionCode: '110105', stationId: 1 },
  ];

  test('the narrowest rule decides, and without one only a missing check passes', () => {
    const rules = [
      { ...station, response: 'warn' },
      { ...city, response: 'lock' },
      { ...district, response: 'refuse' },
    ].map((rule) => ({ ...rule, verdict: 'expired' }));
    expect(
      [rules, rules.slice(1), rules.slice(1, 2)].map((some) => findVerdictResponse('expired', some)),
    ).toEqual(['warn', 'refuse', 'lock']);
    expect(VERDICTS.filter((verdict) => findVerdictResponse(verdict, []) === 'warn')).toEqual([
      'noBeforeCheck',
    ]);
  });

  test('the narrowest limit decides, and for one place the one that names the category', () => {
    const limits = [
      { ...city, category: null, timesADay: 3 },
      { ...city, category: 3, timesADay: 6 },
      { ...station, category: 1, timesADay: 1 },
    ];
    expect([[1, 2, 3].map((category) => findDailyLimit(category, limits)), findDailyLimit(1, [])]).toEqual([
      [1, 3, 6],
      2,
    ]);
  });

  test('a lock also stops a device that has no known number, got one afterwards, or is none that fills', () => {
    const locks = [
      { deviceNumber: null, isLocked: false },
      { deviceNumber: 'locked', isLocked: true, time: 5, since: 1 },
      { deviceNumber: 'old', since: 1 },
      { deviceNumber: 'new', since: 6 },
      { deviceNumber: 'gauge', since: null },
    ];
    expect(
      ['locked', 'old', 'new', 'gauge', 'other', undefined].filter(
        (number) => !findBlockingLock(number, locks),
      ),
    ).toEqual(['old']);
  });

  test('a filling was made under a lock if its station or its device had one when it began', () => {
    const changes = [
      ['01', true, 10],
      ['01', false, 20],
      [null, true, 30],
    ].map(([deviceNumber, isLocked, time]) => ({ deviceNumber, isLocked, time }));
    const lockedAt = (number) => [10, 15, 20, 35].filter((time) => wasLocked(number, time, changes));
    expect([lockedAt('01'), lockedAt('02')]).toEqual([[15, 35], [35]]);
  });
});
