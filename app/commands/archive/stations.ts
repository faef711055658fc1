import { SetupError } from '../../../engine/server/errors.ts';
import { selectRecords } from '../../../engine/server/records.ts';
import type { Runtime } from '../../../engine/server/runtime.ts';

interface Station {
  id: number;
  divisionCode: string;
}

export async function requireStation({ database }: Runtime, stationCode: string): Promise<Station> {
  const [station] = await selectRecords<Station>(database.sql, 'station', { stationCode });
  if (!station) throw new SetupError(`There is no station with the code "${stationCode}".`);
  return station;
}
