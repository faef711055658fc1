/** Keeps a restore from bringing back sessions, accounts and passwords that were revoked after the backup. */
import { filter, map } from 'lodash-es';
import { MANAGER, queryRows, type RestoreHook, sql } from 'qiping/plugin';
import { IDLE_SECONDS } from './sessions.ts';

const IS_SCRIPT = sql`idle_seconds = ${sql.lit(IDLE_SECONDS.script)}`;

/** Browsers sign in again. A script's token stays only if it is known to be still valid. */
export const endRestoredSessions: RestoreHook = {
  current: sql`select token_hash from qiping.session where ${IS_SCRIPT}`,
  async apply(db, current = '[]') {
    await sql`delete from qiping.challenge; delete from qiping.captcha`.execute(db);
    const ended = await queryRows<{ isScript: boolean }>(
      db,
      sql`
      delete from qiping.session
      where token_hash not in (select token_hash from json_to_recordset(${current}::json) as valid (token_hash text))
      returning ${IS_SCRIPT} as "isScript"`,
    );
    const { length } = filter(ended, 'isScript');
    if (length === 0) return undefined;
    return `Scripts' tokens that have ended: ${length}. Make new ones with \`qiping token\`.`;
  },
};

/** An account that was disabled stays so, unless that leaves no manager. */
export const keepAccountsDisabled: RestoreHook = {
  current: sql`select login_code, is_valid from qiping.account`,
  async apply(db, current = '[]') {
    const latest = sql`json_to_recordset(${current}::json) as latest (login_code text, is_valid boolean)`;
    const disabled = await queryRows<{ login: string }>(
      db,
      sql`
      with closed as (select login_code from ${latest} where not is_valid)
      update qiping.account set is_valid = false
      where is_valid and login_code in (table closed) and (kind is distinct from ${MANAGER} or exists (
        select from qiping.account where kind = ${MANAGER} and is_valid and login_code not in (table closed)))
      returning login_code as login`,
    );
    if (disabled.length === 0) return undefined;
    return `These accounts were disabled after the backup, and stay so: ${map(disabled, 'login').join(', ')}.`;
  },
};

/** A password that was changed since the backup may have been changed because it had leaked. */
export const keepLaterPasswords: RestoreHook = {
  current: sql`select login_code, credential.* from qiping.credential join qiping.account on account.id = account_id`,
  async apply(db, current = '[]') {
    await sql`
      update qiping.credential
      set (hash, strength, is_one_time, issuer_login, update_time) =
        (latest.hash, latest.strength, latest.is_one_time, latest.issuer_login, latest.update_time)
      from qiping.account, json_to_recordset(${current}::json)
        as latest (login_code text, hash text, strength integer, is_one_time boolean, issuer_login text, update_time timestamptz)
      where account.id = account_id and latest.login_code = account.login_code and latest.hash <> credential.hash`.execute(
      db,
    );
    return undefined;
  },
};
