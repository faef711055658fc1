import { filter } from 'lodash-es';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { VEHICLE } from '../../../plugins/archive/codes.ts';
import type { Units } from '../archive/units.ts';
import type { CityContext } from '../context.ts';
import { actAsStation, createRegistrationContext } from '../registration/registration-context.ts';

/** White list entries for vehicles from another province. */
export async function addVehiclePasses(city: CityContext, units: Units): Promise<void> {
  const demo = await createRegistrationContext(city, units);
  const { regulator, stations, documents, random, now } = demo;
  const term = { documents, expiry: shiftDay(dayOf(now), { days: 60 }) };
  for (const [index, { id: stationId }] of filter(stations, { stationType: VEHICLE }).slice(0, 4).entries()) {
    const { id } = await actAsStation(demo, stationId)('VehicleCylinder/VcWhiteList', 'add', {
      ...term,
      plateNum: `冀R${random.digits(5)}`,
      certificateNo: `瓶31冀R${random.digits(5)}(24)`,
      reason: '跨省班线车辆',
    });
    if (index > 0) await regulator('VehicleCylinder/VcWhiteList', 'approve', { id });
  }
}
