import { runInTransaction } from '../../engine/server/audit-log.ts';
import { createContext } from '../../engine/server/runtime.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { logSignIn } from '../../plugins/login/server/sign-in-log.ts';
import { type Command, requireAccount, withRuntime } from './command.ts';

export const token: Command = {
  usage: 'LOGIN',
  summary: 'Prints a bearer token for scripts, and logs that it did.',
  positionals: [1, 1],
  run: ({ setup, positionals: [login = ''] }) =>
    withRuntime(setup, async (runtime) => {
      const { id, caller } = await requireAccount(runtime, login);
      const issued = await runInTransaction(createContext(runtime, caller), async (context) => {
        await logSignIn(context, 'token');
        return openSession(context.db, id, 'script');
      });
      console.log(issued);
    }),
};
