/** The gzipped JavaScript and CSS that a browser with an empty cache really fetches for a screen. */
import { gzipSync } from 'node:zlib';
import { sum } from 'lodash-es';
import { launchChromium, storageWith } from '../../engine/testing/chromium.ts';
import type { Measurement } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const SCREENS = [
  { measure: 'Login page', path: '/Login', shows: '.captcha img', kilobytes: 300 },
  {
    measure: 'First list page',
    path: '/GasCylinder/CylinderList',
    shows: 'tr[data-row-key]',
    kilobytes: 730,
    login: 'city',
  },
];

export async function benchBundles({
  origin,
  tokens,
}: Pick<BenchServer, 'origin' | 'tokens'>): Promise<Measurement[]> {
  const browser = await launchChromium();
  const measurements: Measurement[] = [];
  for (const { measure, path, shows, kilobytes, login } of SCREENS) {
    const page = await browser.newPage({
      storageState: storageWith(origin, login && tokens[login]),
    });
    const sizes: Promise<number>[] = [];
    page.on(
      'response',
      (response) =>
        /\.(js|css)$/.test(response.url()) &&
        sizes.push(response.body().then((body) => gzipSync(body).length)),
    );
    await page.goto(origin + path, { waitUntil: 'networkidle' });
    await page.waitForSelector(shows);
    const size = sum(await Promise.all(sizes)) / 1000;
    measurements.push({
      measure,
      ours: `${size.toFixed(0)} kB`,
      baseline: '',
      target: `${kilobytes} kB`,
      isMet: size <= kilobytes,
    });
  }
  await browser.close();
  return measurements;
}
