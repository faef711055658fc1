/** Signs a user in with a partner's ticket. All entry routes share one handler. */
import { find } from 'lodash-es';
import {
  equalsIgnoringCase,
  findEntityBeyondScope,
  holdsAllGrants,
  MANAGER,
  prefixOf,
  type RequestContext,
  type RequestParams,
  type Route,
} from 'qiping/plugin';
import { AUTH, type LoginReply } from '../../login/index.ts';
import {
  type Account,
  actingAs,
  asClaimedLogin,
  completeSignIn,
  findAccountByLogin,
  logSignIn,
  withSignInErrors,
  wrongPassword,
} from '../../login/server/index.ts';
import { SSO_ENDPOINTS, type SsoEndpoint } from '../protocol.ts';
import { type Partner, partnersIn } from './partners.ts';
import { decodeClaim, consumeTicket } from './tickets.ts';

/** The specification's links have their secret under these names. */
const TICKET_PARAMS = ['ticket', 'token', 'password', 'code'];

/** A link names its partner with `sc`, or else by the call that it makes. */
function isEntryOf({ code, entry }: Partner, endpoint: SsoEndpoint, sc: string | undefined): boolean {
  return (
    Boolean(entry) &&
    (sc ?? code) === code &&
    (entry === endpoint || (endpoint === 'FreeLogin' && sc !== undefined))
  );
}

async function maySignIn(
  { runtime }: RequestContext,
  { login, keyRole }: Partner,
  { id, role, catalog, caller }: Account,
): Promise<boolean> {
  const issuer = catalog.roles.get(keyRole ?? '');
  if (!issuer || role.kind === MANAGER) return false;
  if (login && (await findAccountByLogin(runtime, login))?.id !== id) return false;
  return holdsAllGrants(catalog, { ...caller, kind: issuer.kind, role: issuer.name }, role);
}

/** Whoever holds a key can sign in as its accounts, so a division's key must show nothing of another division. */
async function seesOutsideDivision(
  context: RequestContext,
  { keyRole, divisionCode = '' }: Partner,
  account: Account,
): Promise<boolean> {
  const issuer = account.catalog.roles.get(keyRole ?? '');
  if (issuer?.kind === MANAGER) return false;
  const reach = { startsWith: prefixOf(divisionCode) };
  const holder = { kind: 'regulator', role: keyRole ?? '', login: '', name: '', reach };
  return (await findEntityBeyondScope(actingAs(context, account), account.caller, holder)) !== undefined;
}

async function signInWithTicket(
  entry: SsoEndpoint,
  context: RequestContext,
  given: RequestParams,
): Promise<LoginReply> {
  const ticket = TICKET_PARAMS.flatMap((name) => given.all(name)).find(decodeClaim) ?? '';
  const { login = '', partner: code } = decodeClaim(ticket) ?? {};
  const account = await findAccountByLogin(context.runtime, login);
  // The log has the cause. The caller, who may be anybody, learns nothing of accounts or partners.
  const fail = async (cause: string): Promise<never> => {
    await logSignIn(asClaimedLogin(context, login, account), 'loginFailed', cause);
    throw wrongPassword();
  };

  if (!code) return fail('链接中没有票据');
  // The partner is looked up in the account's division, so its tickets work only for accounts in or below its own.
  const partner = account && find(partnersIn(context.runtime, account.catalog), { code });
  if (!partner?.key || !partner.isValid) return fail('账号不存在，或其所在地区未启用该对接系统');
  if (!account || !isEntryOf(partner, entry, given.one('sc'))) return fail('票据不属于这个入口');
  const namesAnother = ['login', 'code']
    .flatMap((name) => given.all(name))
    .some((each) => each !== ticket && !equalsIgnoringCase(each, login));
  if (namesAnother || !(await maySignIn(context, partner, account)))
    return fail('该对接系统不能登录这个账号');
  const key = context.runtime.keyring.decrypt(partner.key);
  if (!key) return fail('服务器缺少密钥，无法读取该对接系统的密钥，请重新生成');
  const problem = await consumeTicket(context, ticket, key);
  if (problem) return fail(problem);
  if (await seesOutsideDivision(context, partner, account))
    return fail('该账号能看到对接系统所在地区之外的记录');

  const reply = await completeSignIn(context, account, partner.title);
  const menus = new Map(Object.entries(partner.menus ?? {}));
  return { ...reply, landing: menus.get(given.one('menu') ?? '') ?? partner.landing ?? reply.landing };
}

export const entryRoutes = Object.entries(SSO_ENDPOINTS).map(([entry, method]): Route => ({
  method,
  path: `${AUTH}/${entry}`,
  access: 'public',
  idempotency: 'ignored',
  handle: withSignInErrors((context, given) => signInWithTicket(entry as SsoEndpoint, context, given)),
}));
