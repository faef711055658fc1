import { describeAccounts } from '../demo/accounts.ts';
import { fillDemo } from '../demo/index.ts';
import { type Command, assertNotInstalled, readWholeNumber, withRuntime } from './command.ts';

export const demo: Command = {
  usage: '[--region CODE] [--cylinders N] [--fillings N]',
  summary: 'Fills an empty database with the demo city.',
  values: ['region', 'cylinders', 'fillings'],
  run(invocation) {
    const size = {
      region: invocation.value('region'),
      cylinders: readWholeNumber(invocation, 'cylinders', 1e7),
      fillings: readWholeNumber(invocation, 'fillings', 1e8),
    };
    return withRuntime(invocation.setup, async (runtime) => {
      assertNotInstalled(runtime);
      await fillDemo(runtime, size);
      console.log(await describeAccounts(runtime));
    });
  },
};
