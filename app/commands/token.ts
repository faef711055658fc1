import { log } from '../../engine/server/audit-log.ts';
import { contextFor } from '../../engine/server/platform.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { type Command, requireAccount, withPlatform } from './command.ts';

export const token: Command = {
  usage: 'LOGIN',
  summary: 'Prints a bearer token for scripts, and logs that it did.',
  words: [1, 1],
  run: ({ setup, words: [login = ''] }) =>
    withPlatform(setup, async (platform) => {
      const { id, caller } = await requireAccount(platform, login);
      await log(contextFor(platform, caller), [{ action: 'token' }]);
      console.log(await openSession(platform.database.sql, id, 'script'));
    }),
};
