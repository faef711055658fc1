import { some } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import type { DemoContext } from '../context.ts';
import type { Units } from './units.ts';

/** One district, away from the demo's own stations, detects duplicates by its own rule. */
export async function addRepeatRule({ add, now }: DemoContext, { stations }: Units): Promise<void> {
  const last = stations.findLast(({ divisionCode }) => !some(stations.slice(0, 6), { divisionCode }));
  await add(
    'repeatRule',
    last
      ? [
          {
            divisionCode: last.divisionCode,
            keyFields: '1234',
            userName: '市局监管员',
            time: formatInstant(now),
          },
        ]
      : [],
  );
}
