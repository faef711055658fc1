import { atomically } from '../../engine/server/audit-log.ts';
import { contextFor } from '../../engine/server/platform.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { logSignIn } from '../../plugins/login/server/sign-in-log.ts';
import { type Command, requireAccount, withPlatform } from './command.ts';

export const token: Command = {
  usage: 'LOGIN',
  summary: 'Prints a bearer token for scripts, and logs that it did.',
  words: [1, 1],
  run: ({ setup, words: [login = ''] }) =>
    withPlatform(setup, async (platform) => {
      const { id, caller } = await requireAccount(platform, login);
      const opened = await atomically(contextFor(platform, caller), async (context) => {
        await logSignIn(context, 'token');
        return openSession(context.db, id, 'script');
      });
      console.log(opened);
    }),
};
