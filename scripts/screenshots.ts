/** `npm run screenshots [NAME...]` takes the manual's pictures from throwaway demos, and writes them to docs/images. */
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compact, difference, flatMap, map, uniq } from 'lodash-es';
import type { Browser, Page } from 'playwright-core';
import { packagePath } from '../engine/server/package-path.ts';
import { launchChromium, storageWith } from '../engine/testing/chromium.ts';
import { qiping, start } from './bench/command-line.ts';

interface Screenshot {
  name: string;
  /** A demo account. Without one, nobody is signed in. */
  login?: string;
  path: string;
  size?: [width: number, height: number];
  /** By default, the project's first language. */
  language?: string;
  /** Brings the page into the state that is shown, and waits until it is drawn. */
  prepare: (page: Page) => Promise<unknown>;
}

interface Site {
  /** The project's folder. Without one, the site is the gas platform. */
  project?: string;
  screenshots: Screenshot[];
}

const IMAGES = packagePath('docs/images');
/** One of the demo's cylinders at the station S0001, which is fit to fill. */
const BARCODE = '110105000100000007';
/** Charts and dialogs have no event for the end of their animation. */
const ANIMATION_MS = 2000;

const waitForRows = (page: Page): Promise<void> => page.locator('tr[data-row-key]').first().waitFor();
const waitForChart = (page: Page): Promise<void> => page.locator('canvas').first().waitFor();
const press = (page: Page, name: string): Promise<void> =>
  page.getByRole('button', { name, exact: true }).first().click();

const LIFTS: Site = {
  project: 'docs/examples/lifts',
  screenshots: [
    { name: 'list', login: 'supervisor', path: '/Lifts/FaultList', size: [1440, 500], prepare: waitForRows },
    {
      name: 'form',
      login: 'engineer',
      path: '/Lifts/FaultList',
      size: [1280, 560],
      prepare: (page) => press(page, 'Add').then(() => page.getByRole('dialog').getByLabel('Lift').waitFor()),
    },
    { name: 'report', login: 'supervisor', path: '/Lifts/FaultSummary', prepare: waitForChart },
    { name: 'menu-compare', login: 'admin', path: '/MenuCompare', size: [1440, 720], prepare: waitForRows },
    {
      name: 'designer',
      login: 'admin',
      path: '/Setting/Report',
      size: [1440, 580],
      async prepare(page) {
        await page.getByRole('combobox', { name: 'Page', exact: true }).fill('Lifts/FaultList');
        await page.keyboard.press('Enter');
        await page.locator('.design-preview tr[data-row-key]').first().waitFor();
      },
    },
  ],
};

const PLATFORM: Site = {
  screenshots: [
    {
      name: 'archive',
      login: 'district',
      path: '/GasCylinder/CylinderList',
      size: [1440, 760],
      prepare: waitForRows,
    },
    {
      name: 'archive-english',
      login: 'district',
      path: '/GasCylinder/CylinderList',
      size: [1440, 760],
      language: 'en',
      prepare: waitForRows,
    },
    {
      name: 'desk',
      login: 'station',
      path: '/GasCylinder/StationDesk',
      size: [1440, 760],
      async prepare(page) {
        await page.getByLabel('气瓶条码').first().fill(BARCODE);
        await page.keyboard.press('Enter');
        await page.locator('.permit').waitFor();
      },
    },
    {
      name: 'filling-trend',
      login: 'city',
      path: '/DataAnalysis/FillingTrend',
      size: [1440, 760],
      prepare: waitForChart,
    },
    {
      name: 'warnings',
      login: 'city',
      path: '/DataAnalysis/AiWarning',
      size: [1440, 760],
      prepare: waitForRows,
    },
    { name: 'wall-screen', login: 'city', path: '/DashboardBig', size: [1440, 810], prepare: waitForChart },
    {
      name: 'risk-map',
      login: 'city',
      path: '/Regulatory/RiskMap',
      size: [1440, 900],
      prepare: waitForChart,
    },
    {
      name: 'phone-page',
      path: `/q/${BARCODE}`,
      size: [390, 700],
      prepare: (page) => page.getByText(BARCODE).first().waitFor(),
    },
  ],
};

async function capture(
  browser: Browser,
  origin: string,
  token: string | undefined,
  { name, path, size: [width, height] = [1280, 720], language, prepare }: Screenshot,
): Promise<void> {
  const page = await browser.newPage({
    viewport: { width, height },
    storageState: storageWith(origin, token),
  });
  if (language) await page.addInitScript((tag) => localStorage.setItem('language', tag), language);
  await page.goto(origin + path);
  await prepare(page);
  await page.waitForTimeout(ANIMATION_MS);
  // Playwright writes only PNG and JPEG, which are several times larger.
  const devTools = await page.context().newCDPSession(page);
  const { data } = await devTools.send('Page.captureScreenshot', { format: 'webp', quality: 80 });
  const image = Buffer.from(data, 'base64');
  writeFileSync(join(IMAGES, `${name}.webp`), image);
  console.log(`${name}.webp: ${Math.round(image.length / 1000)} kB`);
  await page.close();
}

async function captureSite(browser: Browser, { project, screenshots }: Site): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'qiping-screenshots-'));
  try {
    if (project) cpSync(packagePath(project), folder, { recursive: true });
    // Commands find their project in the working folder.
    process.chdir(folder);
    qiping('demo');
    const logins = uniq(compact(map(screenshots, 'login')));
    const tokens = new Map(logins.map((login) => [login, qiping('token', login)]));
    const { origin, stop } = await start([]);
    try {
      for (const screenshot of screenshots)
        await capture(browser, origin, tokens.get(screenshot.login ?? ''), screenshot);
    } finally {
      await stop();
    }
  } finally {
    process.chdir(tmpdir());
    rmSync(folder, { recursive: true });
  }
}

const sites = [LIFTS, PLATFORM];
const known = map(flatMap(sites, 'screenshots'), 'name');
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
if (difference(asked, known).length > 0) throw new Error(`The screenshots are ${known.join(', ')}.`);

mkdirSync(IMAGES, { recursive: true });
const browser = await launchChromium();
try {
  for (const site of sites) {
    const screenshots = site.screenshots.filter(({ name }) => asked.includes(name));
    if (screenshots.length > 0) await captureSite(browser, { ...site, screenshots });
  }
} finally {
  await browser.close();
}
