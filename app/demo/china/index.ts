import { areaList } from '@vant/area-data';
import { prefixOf } from '../../../engine/schema/region-code.ts';
import type { Sql } from '../../../engine/server/database/database.ts';
import { SetupError } from '../../../engine/server/errors.ts';
import { addDivisions } from '../../../plugins/china/server/divisions.ts';
import city from '../city.json';
import type { DemoContext } from '../context.ts';
import { addBoundaries } from './boundaries.ts';
import { addHostsAndPartners } from './hosts-and-partners.ts';

export { addDivisions };

export const DEFAULT_REGION = city.region;

/** The demo is always a city: that of a district, or the first of a province. */
export function cityFor(region: string): string {
  const prefix = prefixOf(region).slice(0, 4);
  const found = Object.keys(areaList.city_list).find((code) => code.startsWith(prefix));
  if (!found) throw new SetupError(`--region: no city is known in ${region}, so no demo can be made for it.`);
  return found;
}

/** Samples are written for the default city, and must also import into the demo of another. */
export function addSampleDivisions(db: Sql): Promise<void> {
  return addDivisions(db, [city.region]);
}

export async function addChinaRows(demo: DemoContext): Promise<void> {
  await addBoundaries(demo);
  await addHostsAndPartners(demo);
}
