import { expect, test } from 'vitest';
import { indexSpecs, rateBySpec } from '../../../plugins/archive/specs.ts';

const listed = [
  { name: 'YSP35.5', typeId: 1, mediumId: 1, volume: 35.5, fillLimit: 14.9, workingPressure: 2.1 },
  { name: 'YSP118', typeId: 1, mediumId: 1, volume: 118, fillLimit: 49.5, workingPressure: 2.1 },
];
const specs = indexSpecs(listed.map((spec) => ({ ...spec, otherNames: null, minTare: null, maxTare: null })));
const rated = (build) =>
  rateBySpec(
    { typeId: 1, mediumId: 1, spec: null, volume: null, nominalWorkingPressure: null, ...build },
    specs,
  );

test('a listed spec, however it is spelled, gives the limit and fills in the rest', () => {
  expect(rated({ spec: 'ysp-35.5' })).toEqual({
    spec: 'YSP35.5',
    volume: 35.5,
    nominalWorkingPressure: 2.1,
    fillLimit: 14.9,
  });
});

test('a measured volume near the nominal one is kept', () => {
  expect(rated({ spec: 'YSP35.5', volume: 35.9 })).toMatchObject({ volume: 35.9, fillLimit: 14.9 });
});

test("a maker's own model name matches by volume, or not at all", () => {
  expect([
    rated({ spec: 'X-1', volume: 118 }).fillLimit,
    rated({ spec: 'X-1', volume: 117 }).fillLimit,
    rated({ spec: 'X-1' }).fillLimit,
  ]).toEqual([49.5, null, null]);
});

test.each([
  ['the volume of another spec', { spec: 'YSP118', volume: 35.5 }],
  ['another medium', { spec: 'YSP118', mediumId: 2 }],
])('a spec with %s gives a warning and no limit', (_, build) => {
  expect(rated(build)).toMatchObject({ fillLimit: null, warning: expect.anything() });
});
