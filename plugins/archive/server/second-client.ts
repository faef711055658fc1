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
import {
  currentAccount,
  exchangeSession,
  logSignIn,
  policyOf,
  signInHooks,
} from '../../login/server/index.ts';

const PREFIX = '/swagger/';
const MAX_IDLE_SECONDS = 30 * 60;

/** Under its prefix a browser's session expires sooner, even if it is allowed longer elsewhere. */
export const secondClientIdleLimit = signInHooks.extend({
  maxIdleSeconds: (path) => (path.startsWith(PREFIX) ? MAX_IDLE_SECONDS : undefined),
});

export const secondClientLogin: Route = {
  method: 'POST',
  path: `${PREFIX}Auth/Login`,
  access: 'signedIn',
  idempotency: 'ignored',
  async handle(context) {
    // Its type, unit and name are the account's, whatever the call says of them.
    const [account, uid] = [await currentAccount(context), paramsWithBody(context).one('uid')];
    if (uid !== undefined && uid !== String(account.id) && !equalsIgnoringCase(uid, account.login))
      throw new RequestError('forbidden', msg('uid 不是当前登录的用户'));
    const idleSeconds = Math.min(MAX_IDLE_SECONDS, policyOf(context.catalog).idleMinutes * 60);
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
