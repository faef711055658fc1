import { describeAccounts } from '../demo/accounts.ts';
import { fillDemo } from '../demo/index.ts';
import { type Command, expectEmpty, wholeNumber, withRuntime } from './command.ts';

export const demo: Command = {
  usage: '[--region CODE] [--cylinders N] [--fillings N]',
  summary: 'Fills an empty database with the demo city.',
  values: ['region', 'cylinders', 'fillings'],
  run(invocation) {
    const size = {
      region: invocation.value('region'),
      cylinders: wholeNumber(invocation, 'cylinders', 1e7),
      fillings: wholeNumber(invocation, 'fillings', 1e8),
    };
    return withRuntime(invocation.setup, async (runtime) => {
      expectEmpty(runtime);
      await fillDemo(runtime, size);
      console.log(describeAccounts(runtime));
    });
  },
};
