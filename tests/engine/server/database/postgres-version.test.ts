import { expect, test } from 'vitest';
import { assertSupported } from '../../../../engine/server/database/postgres.ts';

test('a PostgreSQL that is too old, or not in UTF-8, is refused by name', () => {
  const check =
    (version, encoding = 'UTF8') =>
    () =>
      assertSupported({ version, encoding });
  expect(check('14.12 (Debian 14.12-1)')).toThrow(/PostgreSQL 14\.12.*needs PostgreSQL 15 or later/);
  expect(check('9.6.24')).toThrow('PostgreSQL 9.6.24');
  expect(check('16.1', 'SQL_ASCII')).toThrow('SQL_ASCII');
  for (const version of ['15.0', '18beta1']) expect(check(version)).not.toThrow();
});
