import { SetupError } from '../../../engine/server/errors.ts';
import { Scale } from '../../../plugins/filling/simulator/scale.ts';
import { type Command, readWholeNumber } from '../command.ts';

export const simulate: Command = {
  usage: 'BARCODE... --token TOKEN [--url URL] [--balance NUMBER] [--every SECONDS] [--count N]',
  summary: "Runs a simulated scale against a server's device API. What it uploads is stored like any record.",
  positionals: [1, Infinity],
  values: ['token', 'url', 'balance', 'every', 'count'],
  async run(invocation) {
    const { positionals: words, value } = invocation;
    const [token, origin = 'http://127.0.0.1:3000'] = [value('token'), value('url')];
    if (!token)
      throw new SetupError("Give a station's token with --token. `qiping token --station CODE` prints one.");
    const [seconds = 3, count] = [
      readWholeNumber(invocation, 'every', 3600),
      readWholeNumber(invocation, 'count', 1e9),
    ];
    const stop = new AbortController();
    process.once('SIGINT', () => stop.abort());
    await new Scale({ origin, token, balance: value('balance') ?? '01', random: Math.random })
      .run(words, { seconds, count, signal: stop.signal, report: console.log })
      .catch((error: Error) => {
        throw new SetupError(`The scale stopped at ${origin}: ${error.message}`);
      });
  },
};
