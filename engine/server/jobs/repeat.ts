/**
 * Repeats a step until the signal is aborted. Only the first of consecutive failures is logged, so that a database
 * outage does not flood the log.
 */
export async function repeat(
  signal: AbortSignal,
  step: () => Promise<void>,
  wait: () => Promise<void>,
): Promise<void> {
  for (let isFailing = false; !signal.aborted; await wait()) {
    try {
      await step();
      isFailing = false;
    } catch (error) {
      if (!isFailing && !signal.aborted) console.error(`The scheduler: ${(error as Error).message}`);
      isFailing = true;
    }
  }
}
