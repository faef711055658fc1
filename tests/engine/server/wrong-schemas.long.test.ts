import { expect, test } from 'vitest';
import { useCity } from '../../support/city.ts';
import { tryWrongSchemas } from '../../support/wrong-schemas.ts';

const city = useCity();

test.each([2, 3, 4, 5])('no schema crashes the server or puts text into SQL, on seed %i', async (seed) => {
  const { faults, used } = await tryWrongSchemas(city, { seed, pageRounds: 4, otherRounds: 12 });
  expect(faults).toEqual([]);
  expect(used).toBeGreaterThan(160);
});
