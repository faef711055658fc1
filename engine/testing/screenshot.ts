import type { Browser } from 'playwright-core';
import { tabFor } from './browser-checks.ts';
import type { PageUnderTest } from './page-under-test.ts';

/** A page that has passed in Chromium is still on the screen. One that is empty or broken is opened for its picture. */
export async function takeScreenshot(browser: Browser, tested: PageUnderTest, path: string): Promise<void> {
  const { target, token, address } = tested;
  const tab = await tabFor(browser, target, token);
  const url = new URL(address, target.origin);
  if (new URL(tab.url()).pathname !== url.pathname) await tab.goto(url.href, { waitUntil: 'networkidle' });
  await tab.screenshot({ path, animations: 'disabled' });
}
