/** The demo has no video, so its cameras have no stream address, and every screen says so. */
import { formatInstant } from '../../../engine/schema/calendar.ts';
import type { Units } from '../archive/units.ts';
import { DAY, type DemoContext } from '../context.ts';

const PLACES = ['充装台', '充前检查区', '实瓶库', '站区大门'];

export async function addMonitors({ add, random, now }: DemoContext, { stations }: Units): Promise<void> {
  await add(
    'monitor',
    stations.flatMap(({ id }, index) =>
      PLACES.slice(0, index === 0 ? PLACES.length : random.between(0, 3)).map((name) => ({
        name,
        stationId: id,
        isValid: index === 0 || !random.chance(0.1),
        writeTime: formatInstant(new Date(now.getTime() - random.between(10, 400) * DAY)),
      })),
    ),
  );
}
