import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { DEMO_LOGINS } from '../../../../app/demo/accounts.ts';
import { useCity } from '../../../support/city.ts';
import { readAll } from '../../../support/openapi-conformance.ts';

const city = useCity();

test.each([null, ...DEMO_LOGINS])("%s's document is valid, and every read in it conforms", async (login) => {
  expect(await new Validator().validate(await city.get(login, '/api/openapi.json'))).toEqual({ valid: true });
  const { faults, answers } = await readAll(city, login);
  expect(faults).toEqual([]);
  expect(answers).toBeGreaterThan(0);
});
