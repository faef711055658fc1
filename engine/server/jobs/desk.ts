/** The state of this process's jobs. It is kept in memory because an import may be holding the embedded database. */
import type { Caller } from '../../schema/caller.ts';
import type { ImportProgress } from '../../schema/view/views.ts';
import type { Platform } from '../platform.ts';
import type { Taken } from './job-table.ts';

export interface Run extends Taken {
  login?: string | null;
  progress: Partial<ImportProgress>;
  /** Stops the work without updating the job's row, which is left to whoever cancelled it. */
  withdrawal: AbortController;
}

export interface Desk {
  runs: Set<Run>;
  /** The token with which each login last queued or polled a job. */
  askers: Map<string, { token?: string; caller: Caller }>;
  /** Wakes this process's queue when a job is added, so that it does not wait for the next poll. */
  wake?: () => void;
}

const desks = new WeakMap<object, Desk>();

/** Requests work on copies of the runtime, so the state is keyed by the configuration that they share. */
export function deskOf({ configuration }: Platform): Desk {
  const desk = desks.get(configuration) ?? { runs: new Set(), askers: new Map() };
  desks.set(configuration, desk);
  return desk;
}
