import { expect, test } from 'vitest';
import { useCity } from '../../support/city.ts';
import { tryWrongSchemas } from '../../support/wrong-schemas.ts';

const city = useCity();

test('no schema, however wrong, crashes the server or puts text into SQL', { tags: ['sweep'] }, async () => {
  const { faults, used } = await tryWrongSchemas(city, {
    seed: 1,
    pageRounds: 1,
    otherRounds: 2,
  });
  expect(faults).toEqual([]);
  expect(used).toBeGreaterThan(40);
});
