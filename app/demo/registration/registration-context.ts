import { find } from 'lodash-es';
import { actAs, type ActionRunner } from '../actions.ts';
import type { Station, Unit, Units } from '../archive/units.ts';
import type { CityContext } from '../context.ts';

export interface RegistrationContext extends CityContext {
  regulator: ActionRunner;
  stations: Station[];
  documents: string[];
}

export const actAsStation = (demo: RegistrationContext, stationId: unknown): ActionRunner =>
  actAs(demo, find(demo.stations, { id: Number(stationId) }) as Station, 'station');

export async function createRegistrationContext(
  demo: CityContext,
  units: Units,
): Promise<RegistrationContext> {
  return {
    ...demo,
    stations: units.stations,
    regulator: actAs(demo, units.regulators[0] as Unit, 'regulator'),
    documents: [await demo.picture('paper')],
  };
}
