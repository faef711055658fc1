/** The probe has no rate limit, since a load balancer must always get its answer. Concurrent probes share one query. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runtime } from '../runtime.ts';

/** A probe waits for the next check, so that it never gets an old answer. */
const INTERVAL_MS = 100;

export function healthCheck({ configuration, database }: Runtime): () => Promise<{ status: string }> {
  let checking: Promise<{ status: string }> | undefined;
  let nextTime = 0;
  async function check(): Promise<{ status: string }> {
    await sleep(Math.max(0, nextTime - performance.now()));
    nextTime = performance.now() + INTERVAL_MS;
    await configuration.refresh(database.sql);
    return { status: 'ok' };
  }
  return () => (checking ??= check().finally(() => (checking = undefined)));
}
