/** A WeChat binding is a way to sign in, so it ends whenever other ways do. */
import { type RestoreHook, sql } from 'qiping/plugin';
import { signInHooks } from '../../login/server/index.ts';

export const wechatSignIn = signInHooks.extend({
  async revoke(accountId, { db }) {
    await sql`update qiping.account set wechat_id = null where id = ${accountId}`.execute(db);
  },
});

/** A WeChat that was unbound after the backup stays unbound. */
export const keepUnbound: RestoreHook = {
  current: sql`select login_code, wechat_id from qiping.account`,
  async apply(db, current = '[]') {
    await sql`
      update qiping.account set wechat_id = null
      from json_to_recordset(${current}::json) as latest (login_code text, wechat_id text)
      where latest.login_code = account.login_code and account.wechat_id <> coalesce(latest.wechat_id, '')`.execute(
      db,
    );
    return undefined;
  },
};
