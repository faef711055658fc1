import { operatorContext } from '../../app/install.ts';

/** What `read` gives while no entity has a roll-up. */
export async function withoutRollups(city, read) {
  const { entities } = operatorContext(city.runtime).catalog;
  const kept = new Map([...entities.values()].map((entity) => [entity, entity.rollups]));
  for (const entity of kept.keys()) entity.rollups = [];
  return read().finally(() => kept.forEach((rollups, entity) => (entity.rollups = rollups)));
}
