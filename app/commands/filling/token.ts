import { SetupError } from '../../../engine/server/errors.ts';
import { createStationToken } from '../../../plugins/filling/server/station-tokens.ts';
import { operatorContext } from '../../install.ts';
import { requireStation } from '../archive/stations.ts';
import { type Command, withRuntime } from '../command.ts';
import { token as base } from '../token.ts';

export const token: Command = {
  usage: 'LOGIN | --station CODE',
  summary: "Prints a bearer token for scripts, or a station's token for its devices, and logs that it did.",
  positionals: [0, 1],
  values: ['station'],
  run(invocation) {
    const code = invocation.value('station');
    if (!invocation.positionals[0] === !code)
      throw new SetupError('Usage: qiping token LOGIN, or qiping token --station CODE');
    if (!code) return base.run(invocation);
    return withRuntime(invocation.setup, async (runtime) => {
      const { id, divisionCode } = await requireStation(runtime, code);
      console.log(await createStationToken(operatorContext(runtime, divisionCode), id, '命令行'));
    });
  },
};
