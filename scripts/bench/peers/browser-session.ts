/** One user's session in one app. All apps get the same gestures, pauses and timing. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Locator, Page } from 'playwright-core';
import { storageWith } from '../../../engine/testing/chromium.ts';

const VIEWPORT = { width: 1440, height: 900 };
/** The user reads for this long before each move, and the pointer then rests on a control before it is pressed. */
const [THINK_MS, HOVER_MS] = [500, 200];

/** The texts of each row's cells. The second is a barcode, by which the row is known. */
export type Rows = string[][];

interface Stopwatch {
  pressed?: number;
  painted?: Promise<number>[];
}

/**
 * Runs in the browser. For each list of barcodes, it finds the first frame whose table has them in that order, and
 * reads the clock when that frame's style, layout and paint are done.
 */
function watchFor(awaited: string[][]): void {
  const stopwatch = window as Stopwatch;
  stopwatch.pressed = 0;
  addEventListener('pointerdown', ({ timeStamp }) => (stopwatch.pressed = timeStamp), {
    capture: true,
    once: true,
  });
  stopwatch.painted = awaited.map(async (barcodes) => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const rows = [...document.querySelectorAll('tbody tr')];
      if (rows.length < barcodes.length) continue;
      const first = rows.findIndex((row) => row.textContent.includes(barcodes[0] ?? ''));
      const isThere = barcodes.every((barcode, index) => rows[first + index]?.textContent.includes(barcode));
      if (isThere && rows[first]?.checkVisibility())
        return scheduler.postTask(() => performance.now(), { priority: 'user-blocking' }) as Promise<number>;
    }
  });
}

const barcodesOf = (rows: Rows): string[] => rows.map(([, barcode = '']) => barcode);

/** Runs in the browser. */
async function elapsed(): Promise<number[]> {
  const stopwatch = window as Stopwatch;
  return (await Promise.all(stopwatch.painted ?? [])).map((time) => time - (stopwatch.pressed ?? 0));
}

export class BrowserSession {
  private constructor(readonly page: Page) {}

  /** A signed-in browser with nothing in its cache. */
  static async begin(browser: Browser, origin: string, token: string | undefined): Promise<BrowserSession> {
    const storageState = storageWith(origin, token);
    return new BrowserSession(await browser.newPage({ baseURL: origin, viewport: VIEWPORT, storageState }));
  }

  /** Milliseconds from the start of the navigation. */
  async load(path: string, rows: Rows): Promise<number[]> {
    await this.page.addInitScript(watchFor, [barcodesOf(rows)]);
    await sleep(THINK_MS);
    await this.page.goto(path, { waitUntil: 'commit' });
    return this.timesOf([rows]);
  }

  /** Milliseconds from the press until each of `awaited` is painted. */
  async click(control: Locator, awaited: Rows[], { rest = HOVER_MS } = {}): Promise<number[]> {
    await control.scrollIntoViewIfNeeded();
    await sleep(THINK_MS);
    const box = await control.boundingBox();
    assert.ok(box, 'The control is not on the screen');
    const shown = (await this.cells()).flat();
    assert.ok(
      awaited.every((rows) => barcodesOf(rows).some((barcode) => !shown.includes(barcode))),
      'The rows are there before the click',
    );
    await this.page.evaluate(watchFor, awaited.map(barcodesOf));
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await sleep(rest);
    await Promise.all([this.page.mouse.down(), this.page.mouse.up()]);
    return this.timesOf(awaited);
  }

  private cells(): Promise<Rows> {
    return this.page.evaluate(() =>
      [...document.querySelectorAll('tbody tr')].map((row) =>
        [...row.querySelectorAll('td')].map((cell) => cell.textContent.trim()),
      ),
    );
  }

  /** Once the clock has stopped, every cell is compared. A row's first cell is its tick box, and its last has buttons. */
  private async timesOf(awaited: Rows[]): Promise<number[]> {
    const late = sleep(120_000, undefined, { ref: false }).then(() => assert.fail('The rows never came'));
    const times = await Promise.race([this.page.evaluate(elapsed), late]);
    const shown = (await this.cells()).filter((row) => row.length > 2).map((row) => row.slice(1, -1));
    assert.deepEqual(shown, awaited.at(-1));
    return times;
  }
}
