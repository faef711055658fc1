import { SetupError } from '../../../engine/server/errors.ts';
import type { Command } from '../command.ts';
import { type BackgroundTask, runServer, serve as base } from '../serve.ts';

const simulateScales: BackgroundTask = async (runtime) => {
  if (!runtime.installation.demo)
    throw new SetupError('--simulate uploads invented records, so it runs only on a demo.');
  const { runDemoScales } = await import('../../demo/filling/simulated-scales.ts');
  return (origin, signal) => runDemoScales(runtime, origin, signal);
};

export const serve: Command = {
  ...base,
  usage: `${base.usage} [--simulate]`,
  summary: `${base.summary} --simulate runs scales in the demo.`,
  flags: [...(base.flags ?? []), 'simulate'],
  run: (invocation) => runServer(invocation, invocation.flag('simulate') ? simulateScales : undefined),
};
