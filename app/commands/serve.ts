import { once } from 'node:events';
import { createServer } from '../../engine/server/http/server.ts';
import { WEB_ROOT } from '../assemble.ts';
import { describeAccounts } from '../demo/accounts.ts';
import { fillDemo } from '../demo/index.ts';
import { type Command, wholeNumber, withPlatform } from './command.ts';

export const serve: Command = {
  usage: '[--port N] [--host H] [--demo] [--trust-proxy ADDRESSES]',
  summary: 'Migrates, then serves the API and the web app. --demo fills an empty database first.',
  values: ['port', 'host', 'trust-proxy'],
  flags: ['demo'],
  run(invocation) {
    const { setup, value, flag } = invocation;
    const port = wholeNumber(invocation, 'port', 65_535) ?? 3000;
    return withPlatform(setup, async (platform) => {
      if (flag('demo') && !platform.installation.region) {
        console.log('Filling the demo city...');
        await fillDemo(platform);
      }
      const server = await createServer(platform, { webRoot: WEB_ROOT, trustProxy: value('trust-proxy') });
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      console.log(`Qiping is serving ${await server.listen({ port, host: value('host') ?? '127.0.0.1' })}`);
      if (platform.installation.demo) console.log(describeAccounts());
      if (!platform.installation.region)
        console.log('The database is empty. Run `qiping init --region CODE`, or start with --demo.');
      await stopped;
      await server.close();
    });
  },
};
