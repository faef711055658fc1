import { runInTransaction } from '../../engine/server/audit-log.ts';
import { createContext } from '../../engine/server/runtime.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { createStationToken } from '../../plugins/filling/server/station-tokens.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { logSignIn } from '../../plugins/login/server/sign-in-log.ts';
import type { OpenRuntime } from '../assemble.ts';
import { operatorContext } from '../install.ts';
import { type Command, requireAccount, requireStation, withRuntime } from './command.ts';

async function accountToken(runtime: OpenRuntime, login: string): Promise<string> {
  const { id, caller } = await requireAccount(runtime, login);
  return runInTransaction(createContext(runtime, caller), async (context) => {
    await logSignIn(context, 'token');
    return openSession(context.db, id, 'script');
  });
}

async function stationToken(runtime: OpenRuntime, code: string): Promise<string> {
  const { id, divisionCode } = await requireStation(runtime, code);
  return createStationToken(operatorContext(runtime, divisionCode), id, '命令行');
}

export const token: Command = {
  usage: 'LOGIN | --station CODE',
  summary: "Prints a bearer token for scripts, or a station's token for its devices, and logs that it did.",
  positionals: [0, 1],
  values: ['station'],
  run({ setup, positionals: [login], value }) {
    const station = value('station');
    if (!login === !station)
      throw new SetupError('Usage: qiping token LOGIN, or qiping token --station CODE');
    return withRuntime(setup, async (runtime) =>
      console.log(await (login ? accountToken(runtime, login) : stationToken(runtime, station ?? ''))),
    );
  },
};
