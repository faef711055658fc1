import { atomically, log } from '../../engine/server/audit-log.ts';
import { actingAs } from '../../plugins/login/server/accounts.ts';
import { forgetFailures } from '../../plugins/login/server/lockout.ts';
import { issuePassword } from '../../plugins/login/server/passwords.ts';
import { setSecondFactor } from '../../plugins/login/server/second-factor.ts';
import { operatorContext } from '../install.ts';
import { type Command, requireAccount, withPlatform } from './command.ts';

export const reset: Command = {
  usage: 'LOGIN',
  summary:
    'For an account that nobody else can reset: unlocks it, removes its second factor and prints a one-time password.',
  words: [1, 1],
  run: ({ setup, words: [login = ''] }) =>
    withPlatform(setup, async (platform) => {
      const account = await requireAccount(platform, login);
      const password = await atomically(operatorContext(platform), async (context) => {
        await forgetFailures(context.db, account.login);
        if (account.totpSecret) await setSecondFactor(actingAs(context, account), account, null);
        await log(context, [
          { action: 'reset', deed: '重置密码', label: account.login, entity: 'account', rowId: account.id },
        ]);
        return issuePassword(context.db, account.id);
      });
      console.log(password);
    }),
};
