/** A median and the interquartile range, in milliseconds. */
export interface Timing {
  median: number;
  lowerQuartile: number;
  upperQuartile: number;
}

export function timingOf(times: number[]): Timing {
  const sorted = times.toSorted((a, b) => a - b);
  const quarter = Math.floor(sorted.length / 4);
  const at = (index: number): number => sorted.at(index) ?? NaN;
  return {
    median: at(Math.floor(sorted.length / 2)),
    lowerQuartile: at(quarter),
    upperQuartile: at(-1 - quarter),
  };
}

/**
 * Times the candidates in alternating order over several rounds, so that a slow moment of the machine affects all of
 * them.
 */
export async function interleave<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<unknown>>,
  { warmUps = 0, prepare }: { warmUps?: number; prepare?: () => Promise<unknown> } = {},
): Promise<Record<Name, Timing>> {
  const entries = Object.entries<() => Promise<unknown>>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let round = -warmUps; round < rounds; round++) {
    for (const { run, times } of round % 2 === 0 ? entries : entries.toReversed()) {
      await prepare?.();
      const start = performance.now();
      await run();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, timingOf(times)])) as Record<
    Name,
    Timing
  >;
}

export function formatTiming({ median, lowerQuartile: least, upperQuartile: most }: Timing): string {
  const digits = median < 100 ? 1 : 0;
  return `${median.toFixed(digits)} ms (${least.toFixed(digits)} to ${most.toFixed(digits)})`;
}

export interface Measurement {
  measure: string;
  ours: string;
  baseline: string;
  target: string;
  isMet: boolean;
}

/** A call over HTTP may take 1.3 times as long as hand-written SQL, plus 5 ms. */
export function againstHandWritten(
  measure: string,
  { ours, byHand }: Record<'ours' | 'byHand', Timing>,
): Measurement {
  const allowed = 1.3 * byHand.median + 5;
  return {
    measure,
    ours: formatTiming(ours),
    baseline: formatTiming(byHand),
    target: `${allowed.toFixed(1)} ms`,
    isMet: ours.median <= allowed,
  };
}
