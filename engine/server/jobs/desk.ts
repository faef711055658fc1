/** What one process knows of jobs without asking the database, which an import may be holding. */
import type { Caller } from '../../schema/caller.ts';
import type { ImportProgress } from '../../schema/view/views.ts';
import type { Platform } from '../platform.ts';
import type { Taken } from './job-table.ts';

export interface Run extends Taken {
  login?: string | null;
  progress: Partial<ImportProgress>;
  /** Ends the work and leaves the row to whoever has withdrawn it. */
  withdrawal: AbortController;
}

export interface Desk {
  runs: Set<Run>;
  /** By login: the token with which each user last asked for a job or about one. */
  askers: Map<string, { token?: string; caller: Caller }>;
  /** Tells this process's queue that a job waits, so that it need not find out by polling. */
  wake?: () => void;
}

const desks = new WeakMap<object, Desk>();

/** Calls work on copies of the platform, which all have the same configuration. */
export function deskOf({ configuration }: Platform): Desk {
  const desk = desks.get(configuration) ?? { runs: new Set(), askers: new Map() };
  desks.set(configuration, desk);
  return desk;
}
