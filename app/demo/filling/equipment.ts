/** What the demo's stations work with: devices, people and tokens. */
import { round, times } from 'lodash-es';
import { dayOf, formatInstant, shiftDay } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { Station, Units } from '../archive/units.ts';
import { DAY, type DemoContext } from '../context.ts';

export const SCALES = 3;

function generateDevices({ random, now }: DemoContext, { id: stationId, stationType }: Station): Values[] {
  const minutesAgo = (minutes: number): string => formatInstant(new Date(now.getTime() - minutes * 60_000));
  const common = (): Values => ({
    stationId,
    recordTime: minutesAgo(400 * 1440),
    deviceguid: `DEV-${random.digits(12)}`,
    uploadTime: minutesAgo(random.chance(0.85) ? 0 : random.between(60, 9000)),
  });
  const kind = ['scale', 'manifold', 'dispenser'][stationType - 1];
  const isAlarm = stationId % 11 === 0;
  return [
    ...times(SCALES, (index) => ({
      ...common(),
      kind,
      deviceNumber: `0${index + 1}`,
      model: `SF-${stationType}00`,
      place: '充装间',
    })),
    {
      ...common(),
      kind: 'leakDetector',
      deviceNumber: 'L1',
      model: 'BJ-10',
      place: '充装间',
      reading: isAlarm ? 32 : random.between(0, 4),
      readingUnit: '%LEL',
      isAlarm,
    },
    {
      ...common(),
      kind: 'gauge',
      deviceNumber: 'G1',
      model: 'YL-25',
      place: '储罐区',
      reading: round(0.6 + random.next(), 2),
      readingUnit: 'MPa',
    },
  ];
}

export async function addEquipment(demo: DemoContext, { stations }: Units): Promise<void> {
  const { add, random, now, picture } = demo;
  await add(
    'device',
    stations.flatMap((station) => generateDevices(demo, station)),
  );
  const operators: Values[] = [];
  for (const { id: stationId, operators: names } of stations) {
    for (const name of names) {
      operators.push({
        stationId,
        name,
        phone: `100${random.digits(8)}`,
        certificateNo: `P${random.digits(11)}`,
        certificateExpiry: shiftDay(dayOf(now), { days: random.between(-90, 1200) }),
        signature: await picture(`signature-${(operators.length % 3) + 1}`),
      });
    }
  }
  await add('fillingOperator', operators);

  // These tokens have no hash, so nobody can authenticate with them.
  const issued = {
    name: '示范衡器厂',
    userName: '市局管理员',
    issueTime: formatInstant(new Date(now.getTime() - 400 * DAY)),
  };
  const revoked = { state: 'revoked', revokeUser: issued.userName, revokeTime: formatInstant(now) };
  await add(
    'stationToken',
    stations.slice(6).map(({ id }, index) => ({
      ...issued,
      stationId: id,
      ending: random.digits(4),
      useTime: formatInstant(now),
      ...(index % 10 === 0 && revoked),
    })),
  );
}
