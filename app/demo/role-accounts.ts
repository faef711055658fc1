/** Demo accounts for a project's own kinds of caller, so that people and the smoke tests can act as each role. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { PUBLIC } from '../../engine/schema/caller.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import type { Organisation } from '../../engine/schema/organisation.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import type { Runtime } from '../../engine/server/runtime.ts';
import { defaultsOf } from '../../engine/server/write/defaults.ts';
import { insertRows } from '../../engine/server/write/statements.ts';
import { setPassword } from '../../plugins/login/server/passwords.ts';
import { operatorContext } from '../install.ts';

/** The first and the last organisation of the samples, so that one account has rows which the other must not see. */
async function pickUnits({ database }: Runtime, { table, field }: Organisation): Promise<Values[]> {
  const ends = sql`select min(id) as id from ${sql.table(table)} union select max(id) from ${sql.table(table)}`;
  const units = await queryRows<{ id: number }>(
    database.sql,
    sql`select id from (${ends}) ends where id is not null order by id`,
  );
  return units.map(({ id }) => ({ [field]: id }));
}

/**
 * Adds accounts for each role that has none yet. The login is the role's name, with a number if that is
 * taken. A kind of organisation that has no sample rows gets no account.
 */
export async function addRoleAccounts(runtime: Runtime, password: string): Promise<void> {
  const { database, schemas, installation } = runtime;
  const { roles, entities } = schemas.catalog(installation.region);
  const account = getOrThrow(entities, 'account');
  const existing = await queryRows<{ login: string; role: string }>(
    database.sql,
    sql`select upper(login_code) as login, role from ${sql.table(account.table)}`,
  );
  const taken = new Set(map(existing, 'login'));
  const takeLogin = (name: string, number = 1): string => {
    const login = number > 1 ? name + number : name;
    if (taken.has(login.toUpperCase())) return takeLogin(name, number + 1);
    taken.add(login.toUpperCase());
    return login;
  };
  const covered = map(existing, 'role');
  for (const role of [...roles.values()].filter(
    ({ name, kind }) => kind !== PUBLIC && !covered.includes(name),
  )) {
    const organisation = schemas.organisations.get(role.kind);
    for (const unit of organisation ? await pickUnits(runtime, organisation) : [{}]) {
      const values = {
        loginCode: takeLogin(role.name),
        userName: role.title,
        role: role.name,
        kind: role.kind,
      };
      const [id = 0] = await insertRows(database.sql, account, [
        { ...defaultsOf(account, operatorContext(runtime)), ...values, ...unit },
      ]);
      await setPassword(database.sql, id, password);
    }
  }
}
