/** What a restore does to the sessions, tokens, tickets and keys in its backup. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { mapValues } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { withRuntime } from '../../../../app/commands/command.ts';
import { operatorContext } from '../../../../app/install.ts';
import { writeArchive } from '../../../../engine/server/backup/archive.ts';
import { backUp } from '../../../../engine/server/backup/back-up.ts';
import { createStationToken } from '../../../../plugins/filling/server/station-tokens.ts';
import { AUTH } from '../../../../plugins/login/protocol.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { passwordDigest, setPassword } from '../../../../plugins/login/server/passwords.ts';
import { closeSession, openSession } from '../../../../plugins/login/server/sessions.ts';
import { NEW_PASSWORD, useAccounts } from '../../../support/accounts.ts';
import { scratchFolder, useCity, useCopy } from '../../../support/city.ts';
import { qiping } from '../../../support/command.ts';
import { ticketOf } from '../../../support/partners.ts';

const file = join(scratchFolder(), 'city.backup');
const KEY = 'k'.repeat(64);
const held = {};

/** Gives out credentials, makes the backup, and then ends one of each kind. */
async function backUpThenEnd(runtime) {
  const db = runtime.database.sql;
  const addScale = (name) => createStationToken(operatorContext(runtime), 1, name);
  Object.assign(held, {
    browser: await openSession(db, 1, 'browser'),
    script: await openSession(db, 1, 'script'),
    endedScript: await openSession(db, 1, 'script'),
    scale: await addScale('kept'),
    revokedScale: await addScale('revoked'),
  });
  await sql`
    insert into partner (division_code, code, title, entry, is_quick_link, is_valid, key, key_time, key_role)
    select '110100', code, code, 'FreeLogin', false, true, ${await runtime.keyring.encrypt(KEY)}, now(), 'manager'
    from unnest('{kept,replaced}'::text[]) code`.execute(db);
  await writeArchive(file, (add) => backUp(db, runtime.files, add));
  await sql`update qiping.account set is_valid = false where login_code = 'bank'`.execute(db);
  await setPassword(db, (await findAccountByLogin(runtime, 'insurer')).id, NEW_PASSWORD);
  await closeSession(db, held.browser);
  await closeSession(db, held.endedScript);
  await sql`update station_token set state = 'revoked' where name = 'revoked'`.execute(db);
  await sql`update partner set key_time = now() + interval '1 second' where code = 'replaced'`.execute(db);
}

const source = useCopy();
let earlierTicket;
beforeAll(async () => {
  await withRuntime(source, backUpThenEnd);
  earlierTicket = ticketOf(KEY, 'kept', 'city', { exp: Math.floor(Date.now() / 1000) + 300 });
});

function useRestored(restore) {
  const city = useCity({ staysWhole: true, fill: restore });
  const { statusOf, withToken } = useAccounts(city);
  const check = (token, name) =>
    /scale/i.test(name)
      ? withToken(token, '/api/device/lock?balance=01').then(({ status }) => status)
      : statusOf(token);
  return {
    city,
    async working() {
      const statuses = mapValues(held, check);
      const names = [];
      for (const [name, status] of Object.entries(statuses)) if ((await status) === 200) names.push(name);
      return names;
    },
    enter: async (ticket) => (await city.call(null, `${AUTH}/FreeLogin`, { json: { ticket } })).body.succeded,
  };
}

describe('a restore into a new place', () => {
  let said;
  const { city, working, enter } = useRestored((copy) => {
    cpSync(join(source.data, 'secret.key'), join(copy.data, 'secret.key'));
    said = qiping(copy, 'restore', file).stdout;
  });

  test('trusts no token and no earlier ticket, and says so', async () => {
    expect(said).toMatch(/Scripts' tokens that have ended: 2.*\n.*suspended: 2/);
    expect(await working()).toEqual([]);
    expect([await enter(earlierTicket), await enter(ticketOf(KEY, 'kept', 'city'))]).toEqual([false, true]);
  });

  test('lets an administrator resume a scale, which keeps its token', async () => {
    const ids = [await city.idOf('station_token', 'name', 'kept')];
    expect((await city.act('districtAdmin', 'Setting/StationTokens', 'resume', { ids })).status).toBe(200);
    expect(await working()).toEqual(['scale']);
  });
});

describe('a restore over the database', () => {
  const { city, working, enter } = useRestored((copy) => {
    expect(qiping(source, 'restore', file, '--force').stdout).toMatch(
      /stay so: bank\.\n.*made again: replaced\./,
    );
    Object.assign(copy, { data: source.data, databaseUrl: source.databaseUrl });
  });

  test('keeps the tokens and keys that were still valid there, and no others', async () => {
    expect(await working()).toEqual(['script', 'scale']);
    expect((await useAccounts(city).signIn('bank')).succeded).toBe(false);
    const tickets = [ticketOf(KEY, 'kept', 'city'), ticketOf(KEY, 'replaced', 'city'), earlierTicket];
    expect(await Promise.all(tickets.map(enter))).toEqual([true, false, false]);
  });

  test('does not bring back a password that was changed since', async () => {
    const { signIn } = useAccounts(city);
    expect((await signIn('insurer')).succeded).toBe(false);
    expect((await signIn('insurer', { password: passwordDigest(NEW_PASSWORD) })).succeded).toBe(true);
  });
});

describe.runIf(process.env.DATABASE_URL)('a move from the embedded database to PostgreSQL', () => {
  const { working, enter } = useRestored((copy) => {
    const [embedded, move] = [{ data: copy.data }, `${file}.move`];
    cpSync(join(source.data, 'secret.key'), join(copy.data, 'secret.key'));
    qiping(embedded, 'restore', file, '--keep-tokens');
    qiping(embedded, 'backup', move);
    expect(qiping(copy, 'restore', move).status).toBe(0);
  });

  test('keeps the tokens that were valid, and the secrets', async () => {
    expect(await working()).toEqual(['script', 'endedScript', 'scale', 'revokedScale']);
    expect(await enter(ticketOf(KEY, 'kept', 'city'))).toBe(true);
  });
});
