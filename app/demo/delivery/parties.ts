/** A delivering station's courier, supply point and customers. */
import { sql } from 'kysely';
import { map, times } from 'lodash-es';
import { isIdentityCard } from '../../../plugins/china/identifiers.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import type { Station } from '../archive/units.ts';
import { generateCreditCode } from '../china/credit-codes.ts';
import type { DemoContext } from '../context.ts';
import { dayAgo, instantAgo } from '../past.ts';

export interface Parties {
  station: Station;
  courierId?: number;
  pointId?: number;
  customerIds: number[];
}

const CUSTOMERS = 12;
const COMMUNITIES = ['示例街道样板小区', '示例街道演示家园', '范例镇模拟新村', '范例镇虚构胡同'];

/** Adds an account without a password, and returns the station's first courier. At S0001 that is the demo's `courier`. */
async function addCourierAccount({ add, context, random }: DemoContext, { id }: Station): Promise<unknown> {
  const values = { userName: random.person(), role: 'courier', kind: 'station', stationId: id };
  await add('account', [{ ...values, loginCode: `courier${id}` }]);
  const [first] = await queryRows<{ id: number }>(
    context.db,
    sql`select min(id) as id from qiping.account where role = 'courier' and station_id = ${id}`,
  );
  return first?.id;
}

const withCheckDigit = (first17: string): string | undefined =>
  [...'0123456789X'].map((digit) => first17 + digit).find(isIdentityCard);

function generateCustomer(demo: DemoContext, { id, divisionCode }: Station, index: number): object {
  const { random } = demo;
  // Nobody alive was born in 1900.
  const identity = `${divisionCode}19000101${random.digits(3)}`;
  return {
    stationId: id,
    phone: `100${random.digits(8)}`,
    community: random.pick(COMMUNITIES),
    address: `${index + 1}号楼${random.between(1, 6)}0${random.between(1, 4)}室`,
    recordTime: instantAgo(demo, 400),
    ...(index % 4 === 3
      ? {
          kind: 'business',
          name: `示例第${index + 1}餐馆`,
          partyCode: generateCreditCode(random, divisionCode),
          contactName: random.person(),
        }
      : { name: random.person(), partyCode: withCheckDigit(identity) }),
  };
}

export async function addParties(demo: DemoContext, station: Station, index: number): Promise<Parties> {
  const { add, random } = demo;
  const stationId = station.id;
  const [courier] = await add('deliveryCourier', [
    {
      stationId,
      accountId: await addCourierAccount(demo, station),
      certificateNo: `SQ${random.digits(10)}`,
      // The second station's is about to run out.
      certificateExpiry: dayAgo(demo, index === 1 ? -20 : -700),
    },
  ]);
  const [point] = await add('deliveryPoint', [
    { stationId, name: '样板路供应站', address: `示例街道样板路${random.between(1, 200)}号` },
  ]);
  const customers = await add(
    'deliveryCustomer',
    times(CUSTOMERS, (each) => generateCustomer(demo, station, each)),
  );
  return { station, courierId: courier?.id, pointId: point?.id, customerIds: map(customers, 'id') };
}
