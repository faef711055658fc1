import fc from 'fast-check';
import { isMatch, range } from 'lodash-es';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatInstant } from '../../../../engine/schema/calendar.ts';
import { isRepeat, wasSkipped, watchSkippedHour } from '../../../../engine/server/jobs/clock-changes.ts';
import { inTimeZone } from '../../../support/time-zone.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const [SPRING, AUTUMN] = [Date.parse('2024-03-31T01:00Z'), Date.parse('2024-10-27T01:00Z')];

const scheduleOf = ({ hour = '*', minute, weekday = '*' }) => `${minute} ${hour} * * ${weekday}`;

/** The times of a job's runs within three hours of a change. pg-boss queues it whenever the clocks show its time. */
function runsAround(change, job) {
  const [step, schedule] = [15 * MINUTE, scheduleOf(job)];
  return range(change - 3 * HOUR, change + 3 * HOUR, step).flatMap((time) => {
    const instant = formatInstant(new Date(time));
    const clock = new Date(`${instant.slice(0, 19)}Z`);
    const shown = { hour: clock.getUTCHours(), minute: clock.getUTCMinutes(), weekday: clock.getUTCDay() };
    const now = time + 1000;
    const isDue = isMatch(shown, job) && !isRepeat(schedule, now);
    return Array(Number(isDue) + Number(wasSkipped(schedule, now - step, now))).fill(instant.slice(11));
  });
}

test.each([
  [{ hour: 1, minute: 30 }, ['01:30:00+01:00']],
  [{ hour: 2, minute: 0 }, ['03:00:00+02:00']],
  [{ hour: 2, minute: 30 }, ['03:00:00+02:00']],
  [{ hour: 3, minute: 0 }, ['03:00:00+02:00']],
  [{ hour: 2, minute: 30, weekday: 1 }, []],
])("when Berlin's clocks go forward, a job at %j runs at %j", (job, times) => {
  inTimeZone('Europe/Berlin');
  expect(runsAround(SPRING, job)).toEqual(times);
});

test("when Berlin's clocks go back, only an hourly job runs in both of the equal hours", () => {
  inTimeZone('Europe/Berlin');
  expect(runsAround(AUTUMN, { hour: 2, minute: 30 })).toEqual(['02:30:00+02:00']);
  expect(runsAround(AUTUMN, { minute: 30 }).slice(2, 4)).toEqual(['02:30:00+02:00', '02:30:00+01:00']);
});

test.each([
  ['America/New_York', '2024-03-10T02:00-05:00'],
  ['America/New_York', '2024-11-03T02:00-04:00'],
  ['America/Santiago', '2024-09-08T00:00-04:00'],
  ['America/Santiago', '2024-04-07T00:00-03:00'],
  ['Australia/Lord_Howe', '2024-10-06T02:00+10:30'],
  ['Australia/Lord_Howe', '2024-04-07T02:00+11:00'],
])('in %s, a daily job near the change at %s runs exactly once', (timeZone, change) => {
  inTimeZone(timeZone);
  fc.assert(
    fc.property(fc.integer({ min: -7, max: 7 }), (quarters) => {
      const clock = new Date(Date.parse(`${change.slice(0, 16)}Z`) + quarters * 15 * MINUTE);
      const job = { hour: clock.getUTCHours(), minute: clock.getUTCMinutes() };
      expect(runsAround(Date.parse(change), job)).toHaveLength(1);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a skipped job is queued once, also if the first try fails', async () => {
  inTimeZone('Europe/Berlin');
  vi.useFakeTimers({ now: SPRING - 500, toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const send = vi.fn().mockRejectedValueOnce(new Error('The database is away'));
  const jobs = new Map([
    ['skipped', { schedule: '30 2 * * *' }],
    ['later', { schedule: '0 3 * * *' }],
  ]);
  const queueSkippedJobs = watchSkippedHour({ send }, jobs);

  vi.setSystemTime(SPRING + 500);
  await expect(queueSkippedJobs()).rejects.toThrow('away');
  for (const later of [1500, 2500]) {
    vi.setSystemTime(SPRING + later);
    await queueSkippedJobs();
  }

  expect(send.mock.calls.map(([name]) => name)).toEqual(['skipped', 'skipped']);
});
