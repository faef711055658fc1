import { atomically } from '../../engine/server/audit-log.ts';
import { contextFor } from '../../engine/server/platform.ts';
import { SetupError } from '../../engine/server/refusal.ts';
import { openStationToken } from '../../plugins/filling/server/station-tokens.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { logSignIn } from '../../plugins/login/server/sign-in-log.ts';
import type { OpenPlatform } from '../assemble.ts';
import { operatorContext } from '../install.ts';
import { type Command, requireAccount, requireStation, withPlatform } from './command.ts';

async function accountToken(platform: OpenPlatform, login: string): Promise<string> {
  const { id, caller } = await requireAccount(platform, login);
  return atomically(contextFor(platform, caller), async (context) => {
    await logSignIn(context, 'token');
    return openSession(context.db, id, 'script');
  });
}

async function stationToken(platform: OpenPlatform, code: string): Promise<string> {
  const { id, divisionCode } = await requireStation(platform, code);
  return openStationToken(operatorContext(platform, divisionCode), id, '命令行');
}

export const token: Command = {
  usage: 'LOGIN | --station CODE',
  summary: "Prints a bearer token for scripts, or a station's token for its devices, and logs that it did.",
  words: [0, 1],
  values: ['station'],
  run({ setup, words: [login], value }) {
    const station = value('station');
    if (!login === !station)
      throw new SetupError('Usage: qiping token LOGIN, or qiping token --station CODE');
    return withPlatform(setup, async (platform) =>
      console.log(await (login ? accountToken(platform, login) : stationToken(platform, station ?? ''))),
    );
  },
};
