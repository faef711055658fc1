import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { launchChromium } from './chromium.ts';
import type { PageRun } from './results.ts';
import { smokeTest } from './smoke.ts';
import type { ListedPage, Target } from './page-under-test.ts';

/** Enough to keep the database, the server and the browser busy. A deployed server is tested one page at a time. */
const CONCURRENCY = 4;

export interface RunOptions {
  usesBrowser: boolean;
  /** The folder for a picture of each page. Without it, none is taken. */
  screenshots?: string;
  onPage?: (page: PageRun) => void;
}

export async function runPages(
  target: Target,
  pages: ListedPage[],
  { usesBrowser, screenshots, onPage }: RunOptions,
): Promise<PageRun[]> {
  const browser = usesBrowser ? await launchChromium() : undefined;
  const runPage = async (page: ListedPage): Promise<PageRun> => {
    const { id, title } = page;
    const picture = screenshots && join(screenshots, `${id.replace('/', '.')}.png`);
    // A screenshot from an earlier run must not be mistaken for this run's.
    if (picture) rmSync(picture, { force: true });
    const start = performance.now();
    const results = await smokeTest(target, page, browser, picture);
    const seconds = (performance.now() - start) / 1000;
    return { id, title, results, seconds, screenshot: picture && existsSync(picture) ? picture : undefined };
  };
  const limit = pLimit(target.isDeployed ? 1 : CONCURRENCY);
  try {
    const alone = new Map<ListedPage, PageRun>();
    for (const page of pages) if (page.showsLog) alone.set(page, await runPage(page));
    const runs = pages.map(async (page) => alone.get(page) ?? limit(runPage, page));
    for (const run of runs) onPage?.(await run);
    return await Promise.all(runs);
  } finally {
    await browser?.close();
  }
}
