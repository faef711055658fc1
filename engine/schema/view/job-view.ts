import type { ImportProgress, ImportReply } from './views.ts';

export const JOB_KINDS = ['export', 'import', 'scheduled'] as const;
export const JOB_STATES = ['waiting', 'running', 'done', 'failed', 'cancelled'] as const;

/** A job as the HTTP API returns it. Only an import has steps. */
export interface JobView extends Partial<ImportProgress> {
  id: number;
  kind: (typeof JOB_KINDS)[number];
  state: (typeof JOB_STATES)[number];
  /** What it has done, or why it failed. */
  Message?: string;
  /** The workbook: an export, or the rows that an import refused. */
  resultUrl?: string;
  /** The reply that the import would have given if it had not run in the background. */
  reply?: ImportReply;
}

export const isJobActive = ({ state }: Pick<JobView, 'state'>): boolean =>
  state === 'waiting' || state === 'running';

/** Stays below 100, which is kept for a job that has finished. */
export function progressPercent({ step, done = 0, total = 0 }: Partial<ImportProgress>): number {
  const [from, to] = step
    ? ({ reading: [10, 10], checking: [30, 60], saving: [60, 99] } as const)[step]
    : [0, 99];
  return Math.floor(from + ((to - from) * done) / (total || 1));
}
