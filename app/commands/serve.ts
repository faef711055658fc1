import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { compact, map, noop } from 'lodash-es';
import { createServer } from '../../engine/server/http/server.ts';
import { startLog } from '../../engine/server/log.ts';
import { type OutboxSettings, readOutboxSettings } from '../../engine/server/outbox/outbox-settings.ts';
import type { Runtime } from '../../engine/server/runtime.ts';
import { runSchedule } from '../../engine/server/jobs/scheduler.ts';
import { describeLostSecrets } from '../../engine/server/database/stored-secrets.ts';
import { type OpenRuntime, readInstallation, WEB_ROOT } from '../assemble.ts';
import { describeAccounts } from '../demo/accounts.ts';
import { operatorContext } from '../install.ts';
import { type Command, type Invocation, readWholeNumber, withRuntime } from './command.ts';
import { SERVE_OPTIONS, readServeOptions } from './serve-options.ts';

/** Is called before the server listens, and may refuse. It returns work to run beside the server until the signal. */
export type BackgroundTask = (
  runtime: Runtime,
) => Promise<(origin: string, signal: AbortSignal) => Promise<void>>;

async function prepareDemo(runtime: Runtime): Promise<void> {
  const { fillDemo, updateDemo } = await import('../demo/index.ts');
  if (runtime.installation.demo) return updateDemo(runtime);
  if (runtime.installation.isInstalled) return;
  console.log('Filling the demo...');
  await fillDemo(runtime);
}

async function warnOfLostSecrets({ database, keyring, secretColumns }: OpenRuntime): Promise<void> {
  const warning = await describeLostSecrets(database.sql, keyring, secretColumns);
  if (warning) console.warn(warning);
}

/** Runs the jobs and the outbox. On an empty database it first waits for another process to install it. */
async function runJobs(runtime: Runtime, outbox: OutboxSettings, signal: AbortSignal): Promise<void> {
  while (!runtime.installation.isInstalled && (await sleep(1000, true, { signal }).catch(noop)))
    runtime.installation = await readInstallation(runtime.database.sql).catch(() => runtime.installation);
  await runSchedule(runtime, { contextOf: () => operatorContext(runtime), outbox, signal });
}

/** Limits how long a shutdown may take. The database rolls back unfinished work, as after a crash. */
function exitAfter(seconds: number): void {
  setTimeout(() => {
    console.error(`Stopped after ${seconds} s, with work unfinished.`);
    process.exit(1);
  }, seconds * 1000).unref();
}

export function runServer(invocation: Invocation, prepareTask?: BackgroundTask): Promise<void> {
  const { setup, value, flag } = invocation;
  const port = readWholeNumber(invocation, 'port', 65_535) ?? 3000;
  const { postgres, logLevel, drainSeconds, metrics: metricsAt, ...options } = readServeOptions(invocation);
  const outbox = readOutboxSettings(process.env);
  const log = logLevel ? startLog(logLevel) : undefined;
  return withRuntime({ ...setup, ...postgres }, async (runtime) => {
    if (flag('demo')) await prepareDemo(runtime);
    const runTask = await prepareTask?.(runtime);
    await warnOfLostSecrets(runtime);
    const metrics =
      metricsAt && (await import('../../engine/server/http/metrics.ts')).createMetrics(runtime.database);
    const server = await createServer(runtime, {
      ...options,
      webRoot: WEB_ROOT,
      log,
      onRequest: metrics?.onRequest,
    });
    try {
      if (flag('watch')) await (await import('../watch.ts')).watchSchemas(runtime, server);
      const { signal: outdated } = runtime.configuration.outdated;
      const stopped = Promise.race([
        once(process, 'SIGINT'),
        once(process, 'SIGTERM'),
        once(outdated, 'abort'),
      ]);
      const metricsOrigin = metricsAt && (await metrics?.server.listen(metricsAt));
      const origin = await server.listen({ port, host: value('host') ?? '127.0.0.1' });
      console.log(`Qiping is serving ${origin}`);
      if (metricsOrigin) console.log(`Its metrics are at ${metricsOrigin}/metrics`);
      if (runtime.installation.demo) console.log(await describeAccounts(runtime));
      if (!runtime.installation.isInstalled)
        console.log(
          `The database is empty. Run \`qiping init${runtime.schemas.regionCodes ? ' --region CODE' : ''}\`, or start with --demo.`,
        );
      const stop = new AbortController();
      const task = runTask?.(origin, stop.signal);
      const jobs = runJobs(runtime, outbox, stop.signal);
      await stopped;
      exitAfter(drainSeconds);
      stop.abort();
      await task;
      await Promise.all([jobs, server.drain()]);
      outdated.throwIfAborted();
    } finally {
      await Promise.all(compact([server, metrics?.server]).map((each) => each.close()));
    }
  });
}

export const serve: Command = {
  usage: [
    '[--port N] [--host H] [--demo] [--watch]',
    ...map(SERVE_OPTIONS, (word, option) => `[--${option} ${word}]`),
  ].join(' '),
  summary:
    'Migrates, then serves the API and the web app, and runs the scheduled jobs. --demo fills an empty database first, and --watch reloads saved schemas into open browsers. The rest are in docs/framework/deployment.md.',
  values: ['port', 'host', ...Object.keys(SERVE_OPTIONS)],
  flags: ['demo', 'watch'],
  run: runServer,
};
