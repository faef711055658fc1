/** The LPG stations' deposits. The bank has reconciled all but the last days'. */
import { filter, times } from 'lodash-es';
import type { Values } from '../../../engine/schema/json.ts';
import { actAs } from '../actions.ts';
import type { Station, Unit, Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { dayAgo, instantAgo } from '../past.ts';

const PAGE = 'Regulatory/Deposit';

function generateDeposit(demo: DemoContext, station: Station, serial: number, age: number): Values {
  const { random } = demo;
  const cylinderCount = random.pick([1, 1, 1, 2, 2, 4]);
  const amount = cylinderCount * random.pick([120, 150, 180]);
  return {
    stationId: station.id,
    receiptNo: `YJ${String(station.id).padStart(3, '0')}${String(serial).padStart(5, '0')}`,
    customerName: random.person(),
    phone: `100${random.digits(8)}`,
    cylinderCount,
    receivedDate: dayAgo(demo, age),
    amount,
    balance: amount,
    ...(age > 10 && {
      state: 'matched',
      bankBalance: amount,
      bankReference: `B${random.digits(12)}`,
      reconcileTime: instantAgo(demo, age - 2),
    }),
  };
}

export async function addDeposits(demo: DemoContext, { regulators, stations }: Units): Promise<void> {
  const [own] = stations as [Station];
  await demo.add(
    'deposit',
    filter(stations, { stationType: 1 })
      .flatMap((station) =>
        times(Math.ceil(station.weight * 3), (index) =>
          generateDeposit(demo, station, index + 1, demo.random.between(3, 200)),
        ),
      )
      .sort((a, b) => String(a.receivedDate).localeCompare(String(b.receivedDate))),
  );
  const [returned, partly, short, mistaken] = await demo.add(
    'deposit',
    times(5, (index) => generateDeposit(demo, own, 101 + index, 2)),
  );
  const [station, bank] = [actAs(demo, own, 'station'), actAs(demo, regulators[0] as Unit, 'bank')];
  await station(PAGE, 'refund', { id: returned?.id, refundAmount: returned?.amount, refundReason: '退瓶' });
  await station(PAGE, 'refund', { id: partly?.id, refundAmount: 35.5, refundReason: '换用小规格气瓶' });
  await bank(PAGE, 'dispute', {
    id: short?.id,
    bankBalance: Number(short?.amount) - 20,
    note: '到账少 20 元',
  });
  await station(PAGE, 'void', { id: mistaken?.id, note: '重复录入' });
}
