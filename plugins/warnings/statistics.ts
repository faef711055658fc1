import { groupBy, sortBy } from 'lodash-es';

export function median(values: number[]): number {
  const sorted = sortBy(values);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The scaled median absolute deviation: an estimate of the standard deviation that outliers do not affect. */
export function robustSpread(values: number[]): number {
  const centre = median(values);
  return 1.4826 * median(values.map((value) => Math.abs(value - centre)));
}

/** Returns the items that lie in any window of `size` consecutive items that passes the test. */
export function findItemsInRuns<T>(
  items: T[],
  size: number,
  test: (run: T[], first: T, last: T) => boolean,
): T[] {
  const found: T[] = [];
  for (let end = size, taken = 0; end <= items.length; end++) {
    const run = items.slice(end - size, end);
    if (!test(run, run[0] as T, run[size - 1] as T)) continue;
    found.push(...items.slice(Math.max(taken, end - size), end));
    taken = end;
  }
  return found;
}

/** Groups the items by key, and sorts each group by time. */
export function groupIntoSeries<T extends { id: number }>(
  items: T[],
  keyOf: (item: T) => unknown[],
  timeOf: (item: T) => number,
): [T, ...T[]][] {
  return Object.values(groupBy(items, (item) => JSON.stringify(keyOf(item)))).map(
    (group) => group.sort((a, b) => timeOf(a) - timeOf(b) || a.id - b.id) as [T, ...T[]],
  );
}
