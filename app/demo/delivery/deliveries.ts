/** A year of deliveries to households, with orders, loans and hazards in every state. */
import { sql } from 'kysely';
import { difference, filter, map, sortBy, times } from 'lodash-es';
import type { Values } from '../../../engine/schema/json.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import { findUnfitCylinders } from '../../../plugins/filling/server/fit-to-dispatch.ts';
import { actAs, type ActionRunner } from '../actions.ts';
import type { Station, Units } from '../archive/units.ts';
import type { CityContext, DemoContext } from '../context.ts';
import { daysEarlier } from '../past.ts';
import { addParties, type Parties } from './parties.ts';

const ORDERS = 'GasCylinder/DeliveryOrders';

const PASSED = {
  hose: 'passed',
  pressureRegulator: 'passed',
  appliance: 'passed',
  ventilation: 'passed',
  alarm: 'passed',
};

const HAZARDS = {
  ordinary: { item: 'alarm', severity: 'ordinary', description: '没有安装燃气报警器' },
  grave: { item: 'hose', severity: 'grave', description: '软管老化开裂，接口处漏气' },
};

interface Delivery {
  /** In days. */
  age: number;
  /** The position among the station's customers. */
  customer: number;
  /** The last step that is taken. By default the order is delivered. */
  until?: 'add' | 'cancel' | 'dispatch' | 'check';
  hazard?: keyof typeof HAZARDS;
  /** The customer's earlier cylinders are collected. */
  collects?: boolean;
}

/** The first station's deliveries, oldest first. */
const STORY: Delivery[] = [
  { age: 300, customer: 0 },
  { age: 220, customer: 1 },
  { age: 40, customer: 0, collects: true, hazard: 'ordinary' },
  { age: 3, customer: 2, until: 'cancel' },
  { age: 1, customer: 3, until: 'check', hazard: 'grave' },
  { age: 0, customer: 4, until: 'dispatch' },
  { age: 0, customer: 5, until: 'add' },
];

/** Finds cylinders that have stayed at the station since their last filling, which is before the context's time. */
async function findFullCylinders(
  { context }: DemoContext,
  { id }: Station,
  count: number,
): Promise<number[]> {
  const candidates = await queryRows<{ id: number }>(
    context.db,
    sql`
    select id from cylinder
    where station_id = ${id} and approval_status = 3 and cylinder_status = 0 and record_time < ${context.now}
      and id not in (select cylinder_id from delivery_line union select cylinder_id from cylinder_hand_over)
      and not exists (select from filling where cylinder_id = cylinder.id and greatest(begin_time, delivery_time) > ${context.now})
    order by next_inspection_date < ${context.now}, next_inspection_date, id limit 20`,
  );
  const ids = map(candidates, 'id');
  return difference(ids, map(await findUnfitCylinders(context, ids), 'id')).slice(0, count);
}

function findHeldCylinders({ context }: DemoContext, customerId: unknown): Promise<{ cylinderId: number }[]> {
  return queryRows(
    context.db,
    sql`select cylinder_id as "cylinderId" from cylinder_loan where customer_id = ${customerId} and state = 'open'`,
  );
}

async function checkHousehold(
  demo: DemoContext,
  act: ActionRunner,
  visit: Values,
  hazard: Delivery['hazard'],
): Promise<void> {
  const found = hazard && HAZARDS[hazard];
  await act(ORDERS, 'check', {
    ...visit,
    ...PASSED,
    ...(found && { [found.item]: 'failed', hazards: [{ ...found, photo: await demo.picture('paper') }] }),
  });
}

async function addDelivery(now: DemoContext, parties: Parties, delivery: Delivery): Promise<void> {
  const { station, courierId, customerIds } = parties;
  const { age, customer, until, hazard, collects } = delivery;
  const demo = daysEarlier(now, age);
  const [act, customerId] = [actAs(demo, station, 'station'), customerIds[customer]];
  const cylinders = await findFullCylinders(demo, station, demo.random.between(1, 3));
  if (cylinders.length === 0) return;
  const lines = cylinders.map((cylinderId) => ({ cylinderId, price: 118, deposit: 150 }));
  const { id } = await act(ORDERS, 'add', { customerId, lines });
  if (until === 'cancel') await act(ORDERS, 'cancel', { id, reason: '用户改了日期' });
  if (until === 'add' || until === 'cancel') return;
  await act(ORDERS, 'dispatch', { id, courierId });
  if (until === 'dispatch') return;
  await checkHousehold(demo, act, { orderId: id, customerId }, hazard);
  if (until === 'check') return;
  await act(ORDERS, 'deliver', { id, empties: collects ? await findHeldCylinders(demo, customerId) : [] });
}

async function stockSupplyPoint(demo: DemoContext, { station, pointId }: Parties): Promise<void> {
  const lines = (await findFullCylinders(demo, station, 2)).map((cylinderId) => ({ cylinderId }));
  if (lines.length === 0) return;
  const slip = { direction: 'out', holderKind: 'point', pointId, lines };
  await actAs(demo, station, 'station')('GasCylinder/HandOverSlips', 'add', slip);
}

export async function addDeliveries(demo: CityContext, { stations }: Units): Promise<void> {
  const { random, size } = demo;
  // Each delivery takes four writes, so a small demo gets few.
  const deliveriesEach = Math.min(Math.ceil(size.cylinders / 1000), 12);
  for (const [index, station] of filter(stations, { stationType: 1 }).slice(0, 4).entries()) {
    const parties = await addParties(demo, station, index);
    const usual = times(deliveriesEach, (customer) => ({ age: random.between(2, 330), customer }));
    for (const delivery of index === 0 ? STORY : sortBy(usual, ({ age }) => -age))
      await addDelivery(demo, parties, delivery);
    if (index === 0) await stockSupplyPoint(demo, parties);
  }
}
