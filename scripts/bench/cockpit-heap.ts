/**
 * Checks that the wall screen can run for months, by comparing its JavaScript heap after many map cycles and after a
 * few.
 */
import { launchChromium, storageWith } from '../../engine/testing/chromium.ts';
import type { Measurement } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const [FEW, MANY] = [10, 500];
const CYCLE_MS = 10_000;
const ALLOWED_GROWTH = 0.1;

const formatMegabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;

function headingChanges(): Promise<void> {
  return new Promise((resolve) =>
    new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(
      document.querySelector('h1') as Node,
      {
        characterData: true,
        childList: true,
        subtree: true,
      },
    ),
  );
}

export async function benchCockpitHeap({
  origin,
  tokens,
}: Pick<BenchServer, 'origin' | 'tokens'>): Promise<Measurement[]> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({
      storageState: storageWith(origin, tokens.city),
      // Pixels are not on the heap, and painting many without a graphics card is slow.
      viewport: { width: 960, height: 540 },
    });
    const inspector = await page.context().newCDPSession(page);
    await page.clock.install();
    await page.goto(`${origin}/DashboardBig`);
    await page.locator('.map-canvas canvas').first().waitFor();

    // Only the clock is sped up: each cycle calls the real server, and ends when the next region is on the screen.
    // Locators are avoided, because their engine would run on the heap that is measured.
    const heapAfter = async (cycles: number): Promise<number> => {
      for (let cycle = 0; cycle < cycles; cycle++) {
        await Promise.all([page.evaluate(headingChanges), page.clock.fastForward(CYCLE_MS)]);
      }
      await inspector.send('HeapProfiler.collectGarbage');
      return (await inspector.send('Runtime.getHeapUsage')).usedSize;
    };
    const early = await heapAfter(FEW);
    const late = await heapAfter(MANY - FEW);
    return [
      {
        measure: `The wall screen's heap after ${MANY} map cycles, against ${FEW}`,
        ours: formatMegabytes(late),
        baseline: formatMegabytes(early),
        target: formatMegabytes(early * (1 + ALLOWED_GROWTH)),
        isMet: late <= early * (1 + ALLOWED_GROWTH),
      },
    ];
  } finally {
    await browser.close();
  }
}
