/** An administrator who issued a password must not gain more access through it than their own account has. */
import {
  type Context,
  findEntityBeyondScope,
  findRow,
  findStoredRows,
  holdsAllGrants,
  MANAGER,
  selectRecords,
  withoutScope,
} from 'qiping/plugin';
import { buildCaller, findStoredAccount, roleOf } from './accounts.ts';
import type { Credential } from './passwords.ts';

/** Whether the account has pages or rows that the issuer of its password lacks. The command line's passwords have no issuer. */
export async function exceedsIssuer(context: Context, accountId: number): Promise<boolean> {
  const { db } = context;
  const [credential] = await selectRecords<Credential>(db, 'qiping.credential', { accountId });
  if (!credential?.issuerLogin) return false;
  const [account] = await findStoredRows(withoutScope(context, 'nobody is signed in yet'), 'account', 'id', [
    accountId,
  ]);
  const issuer = await findStoredAccount(context, credential.issuerLogin);
  if (!account || !issuer) return true;
  const { catalog, role } = await roleOf(context, account);
  const { role: issuerRole } = await roleOf(context, issuer);
  if (!role || !issuerRole) return true;
  if (issuerRole.kind === MANAGER) return false;

  const caller = await buildCaller(context, issuerRole, issuer);
  return (
    !holdsAllGrants(catalog, caller, role) ||
    !(await findRow({ ...context, caller, catalog }, 'account', accountId, { fields: [] })) ||
    (await findEntityBeyondScope(context, await buildCaller(context, role, account), caller)) !== undefined
  );
}
