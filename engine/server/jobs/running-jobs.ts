/** The state of this process's jobs. It is kept in memory because an import may be holding the embedded database. */
import type { Caller } from '../../schema/caller.ts';
import type { ImportProgress } from '../../schema/view/views.ts';
import type { Runtime } from '../runtime.ts';
import type { ClaimedJob } from './job-table.ts';

export interface JobRun extends ClaimedJob {
  login?: string | null;
  progress: Partial<ImportProgress>;
  /** Stops the work without updating the job's row, which is left to whoever cancelled it. */
  cancellation: AbortController;
}

export interface RunningJobs {
  runs: Set<JobRun>;
  /** The token with which each login last queued or polled a job. */
  requesters: Map<string, { token?: string; caller: Caller }>;
  /** Wakes this process's queue when a job is added, so that it does not wait for the next poll. */
  wake?: () => void;
}

const byConfiguration = new WeakMap<object, RunningJobs>();

/** Requests work on copies of the runtime, so the state is keyed by the configuration that they share. */
export function runningJobsOf({ configuration }: Runtime): RunningJobs {
  const jobs = byConfiguration.get(configuration) ?? { runs: new Set(), requesters: new Map() };
  byConfiguration.set(configuration, jobs);
  return jobs;
}
