import { expect } from 'vitest';
import { operatorContext } from '../../app/install.ts';
import { runSchedule } from '../../engine/server/jobs/scheduler.ts';

/** Runs the city's jobs as `serve` does, with these in place of the plugins' own. Gives the function that stops it. */
export function startShift(city, jobs = {}) {
  const stop = new AbortController();
  const runtime = {
    ...city.runtime,
    registry: { ...city.runtime.registry, jobs: new Map(Object.entries(jobs)) },
  };
  const ended = runSchedule(runtime, { contextOf: () => operatorContext(runtime), signal: stop.signal });
  return () => (stop.abort(), ended);
}

/** Holds up whatever awaits `pass`, from `close` until `open`. */
export function barrier() {
  let opened;
  const gate = {
    held: 0,
    open: () => undefined,
    close() {
      gate.held = 0;
      opened = new Promise((resolve) => (gate.open = () => resolve((opened = undefined))));
    },
    async pass() {
      if (opened) gate.held++;
      await opened;
    },
    reached: () => expect.poll(() => gate.held, { timeout: 60_000 }).toBeGreaterThan(0),
  };
  return gate;
}

/** The job, once it neither waits nor runs. */
export async function ended(read, timeout = 60_000) {
  await expect.poll(async () => (await read()).state, { timeout }).toMatch(/done|failed|cancelled/);
  return read();
}
