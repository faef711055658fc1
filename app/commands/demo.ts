import { describeAccounts } from '../demo/accounts.ts';
import { type DemoSize, fillDemo } from '../demo/index.ts';
import { assertNotInstalled, type Command, type Invocation, withRuntime } from './command.ts';

export function runDemo({ setup, value }: Invocation, size: DemoSize = {}): Promise<void> {
  return withRuntime(setup, async (runtime) => {
    assertNotInstalled(runtime);
    await fillDemo(runtime, { ...size, region: value('region') });
    console.log(await describeAccounts(runtime));
  });
}

export const demo: Command = {
  usage: '[--region CODE]',
  summary: "Fills an empty database with the modules' sample rows and an account for each role.",
  values: ['region'],
  run: runDemo,
};
