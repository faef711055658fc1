import { runInTransaction, writeAuditLog } from '../../engine/server/audit-log.ts';
import { actingAs } from '../../plugins/login/server/accounts.ts';
import { clearFailures } from '../../plugins/login/server/lockout.ts';
import { issuePassword } from '../../plugins/login/server/passwords.ts';
import { setSecondFactor } from '../../plugins/login/server/second-factor.ts';
import { operatorContext } from '../install.ts';
import { type Command, requireAccount, withRuntime } from './command.ts';

export const reset: Command = {
  usage: 'LOGIN',
  summary:
    'For an account that nobody else can reset: unlocks it, removes its second factor and prints a one-time password.',
  positionals: [1, 1],
  run: ({ setup, positionals: [login = ''] }) =>
    withRuntime(setup, async (runtime) => {
      const account = await requireAccount(runtime, login);
      const password = await runInTransaction(operatorContext(runtime), async (context) => {
        await clearFailures(context.db, account.login);
        if (account.totpSecret) await setSecondFactor(actingAs(context, account), account, null);
        await writeAuditLog(context, [
          {
            action: 'reset',
            auditAction: '重置密码',
            label: account.login,
            entity: 'account',
            rowId: account.id,
          },
        ]);
        return issuePassword(context.db, account.id);
      });
      console.log(password);
    }),
};
