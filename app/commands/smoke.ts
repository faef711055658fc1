import { SetupError } from '../../engine/server/errors.ts';
import type { Command } from './command.ts';
import { withSmokeSetup } from './smoke-target.ts';

export const smoke: Command = {
  usage:
    '[Group | Group/Page...] [--region CODE] [--demo | --url URL [--token TOKEN]] [--no-browser] [--junit FILE] [--html DIR] [--emit DIR [--force]]',
  summary:
    "Generates and runs the pages' tests. With --demo, or with no database given, it uses a throwaway demo. --url only reads a deployed server, with the token in QIPING_TOKEN or --token. --emit writes Playwright specs instead.",
  positionals: [0, Infinity],
  values: ['region', 'url', 'token', 'junit', 'html', 'emit'],
  flags: ['no-browser', 'demo', 'force'],
  async run(invocation) {
    const { value, flag } = invocation;
    const folder = value('emit');
    if (folder && (value('junit') ?? value('html')))
      throw new SetupError('--emit writes specs and runs no test, so it takes neither --junit nor --html.');
    // Playwright takes half a second to load, which no other command should pay.
    const [{ emitSmoke }, { runSmoke }] = await Promise.all([
      import('./smoke-emit.ts'),
      import('./smoke-run.ts'),
    ]);
    return withSmokeSetup(invocation, (smokeSetup) =>
      folder ? emitSmoke(smokeSetup, folder, flag('force')) : runSmoke(invocation, smokeSetup),
    );
  },
};
