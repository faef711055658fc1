/** The second client, under /swagger, has this server's accounts. Its login exchanges a live session for one of its own. */
import {
  bearerTokenOf,
  equalsIgnoringCase,
  msg,
  paramsWithBody,
  RequestError,
  type Route,
  runInTransaction,
} from 'qiping/plugin';
import { currentAccount } from './accounts.ts';
import { policyOf } from './policy.ts';
import { exchangeSession, SECOND_CLIENT } from './sessions.ts';
import { logSignIn } from './sign-in-log.ts';

export const secondClientLogin: Route = {
  method: 'POST',
  path: `${SECOND_CLIENT.path}Auth/Login`,
  access: 'signedIn',
  idempotency: 'ignored',
  async handle(context) {
    // Its type, unit and name are the account's, whatever the call says of them.
    const [account, uid] = [await currentAccount(context), paramsWithBody(context).one('uid')];
    if (uid !== undefined && uid !== String(account.id) && !equalsIgnoringCase(uid, account.login))
      throw new RequestError('forbidden', msg('uid 不是当前登录的用户'));
    const idleSeconds = Math.min(SECOND_CLIENT.idleSeconds, policyOf(context.catalog).idleMinutes * 60);
    return runInTransaction(context, async (transactionContext) => {
      await logSignIn(transactionContext, 'login', '车用气瓶系统');
      return {
        ResultInfo: {
          Token: await exchangeSession(
            transactionContext.db,
            bearerTokenOf(context.request) ?? '',
            idleSeconds,
          ),
          IdleSeconds: idleSeconds,
        },
      };
    });
  },
};
