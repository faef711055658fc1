/** The results of a run of the generated tests. */
import { countBy } from 'lodash-es';

export interface Result {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped';
  /** One line. */
  reason?: string;
  /** A failure's whole message. */
  details?: string;
}

export interface PageRun {
  id: string;
  title: string;
  results: Result[];
  seconds: number;
  /** The path of its picture. */
  screenshot?: string;
}

export interface Run {
  /** What was tested, in words. */
  description: string;
  region?: string;
  start: Date;
  seconds: number;
  pages: PageRun[];
}

export function countsOf(results: Result[]): Record<Result['outcome'], number> {
  return { passed: 0, failed: 0, skipped: 0, ...countBy(results, 'outcome') };
}

export function formatCounts(results: Result[]): string {
  const { passed, failed, skipped } = countsOf(results);
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}
