import { once } from 'node:events';
import { POOL_SIZES } from '../../engine/server/database/lanes.ts';
import { createServer } from '../../engine/server/http/server.ts';
import { SetupError } from '../../engine/server/refusal.ts';
import { runSchedule } from '../../engine/server/scheduler.ts';
import { schemaFolders, WEB_ROOT } from '../assemble.ts';
import { describeAccounts } from '../demo/accounts.ts';
import { fillDemo } from '../demo/index.ts';
import { runDemoScales } from '../demo/live.ts';
import { addSamples } from '../demo/samples.ts';
import { operatorContext } from '../install.ts';
import { watchSchemas } from '../watch.ts';
import { type Command, wholeNumber, withPlatform } from './command.ts';

export const serve: Command = {
  usage:
    '[--port N] [--host H] [--demo] [--simulate] [--watch] [--trust-proxy ADDRESSES] [--query-timeout SECONDS] [--pool-size N]',
  summary:
    'Migrates, then serves the API and the web app, and runs the scheduled jobs. --demo fills an empty database first, --simulate runs scales in the demo, and --watch reloads saved schemas into open browsers.',
  values: ['port', 'host', 'trust-proxy', 'query-timeout', 'pool-size'],
  flags: ['demo', 'simulate', 'watch'],
  run(invocation) {
    const { setup, value, flag } = invocation;
    const port = wholeNumber(invocation, 'port', 65_535) ?? 3000;
    const querySeconds = wholeNumber(invocation, 'query-timeout', 86_400);
    const poolSize = wholeNumber(invocation, 'pool-size', 1000) ?? POOL_SIZES.usual;
    if (poolSize < POOL_SIZES.least) throw new SetupError(`--pool-size takes ${POOL_SIZES.least} or more.`);
    return withPlatform({ ...setup, poolSize }, async (platform) => {
      if (flag('demo') && !platform.installation.region) {
        console.log('Filling the demo city...');
        await fillDemo(platform);
      } else if (flag('demo') && platform.installation.demo) await addSamples(platform, { isInUse: true });
      if (flag('simulate') && !platform.installation.demo)
        throw new SetupError('--simulate uploads invented records, so it runs only on a demo.');
      const server = await createServer(platform, {
        webRoot: WEB_ROOT,
        trustProxy: value('trust-proxy'),
        querySeconds,
      });
      if (flag('watch')) await watchSchemas(platform, server, schemaFolders(setup));
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      const origin = await server.listen({ port, host: value('host') ?? '127.0.0.1' });
      console.log(`Qiping is serving ${origin}`);
      if (platform.installation.demo) console.log(describeAccounts());
      if (!platform.installation.region)
        console.log('The database is empty. Run `qiping init --region CODE`, or start with --demo.');
      const stop = new AbortController();
      const scales = flag('simulate') ? runDemoScales(platform, origin, stop.signal) : undefined;
      const jobs =
        platform.installation.region &&
        runSchedule(platform, { contextOf: () => operatorContext(platform), signal: stop.signal });
      await stopped;
      stop.abort();
      await scales;
      await jobs;
      await server.close();
    });
  },
};
