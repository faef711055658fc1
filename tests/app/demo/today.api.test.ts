import { expect, test, vi } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { fillDemo } from '../../../app/demo/index.ts';
import { dayOf, timeRangeOf } from '../../../engine/schema/calendar.ts';
import { SUMMARY } from '../../../plugins/cockpit/protocol.ts';
import { useCity } from '../../support/city.ts';

const midnight = new Date(timeRangeOf(dayOf(new Date())).from);
const filledAt = new Date(midnight.getTime() + 2000);

const city = useCity({
  async fill(copy) {
    vi.useFakeTimers({ toFake: ['Date'], now: filledAt });
    await withRuntime(copy, (runtime) => fillDemo(runtime, { cylinders: 200, fillings: 200 }));
    vi.useRealTimers();
  },
});

test('a demo that is filled just after midnight has fillings of each category today, and none ahead of the clock', async () => {
  const [today] = await city.sql(
    `select count(distinct c.category)::int as categories,
       count(*) filter (where greatest(f.begin_time, f.end_time, f.insert_time) > $2)::int as ahead,
       count(*) filter (where s.station_code in ('S0001', 'S0002'))::int as "ofVisitors"
     from filling f join cylinder c on c.id = f.cylinder_id join station s on s.id = c.station_id where f.begin_time >= $1`,
    midnight.toISOString(),
    filledAt.toISOString(),
  );
  expect(today).toEqual({ categories: 3, ahead: 0, ofVisitors: 2 });
  expect(
    await city.sql('select id from vessel_filling where begin_time >= $1', midnight.toISOString()),
  ).toHaveLength(2);
});

test.each(['', '1', '2', '3'])(
  'no card of the wall screen is zero for the category "%s"',
  async (CylinderCategory) => {
    const figures = await city.get('city', `${SUMMARY}/Summary`, { CylinderCategory });
    expect(Object.keys(figures).filter((name) => figures[name] === 0)).toEqual([]);
  },
);
