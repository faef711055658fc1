/** Measures the developer tools: the length of page files, and the time that a reload, `check` and `smoke` take. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sortBy } from 'lodash-es';
import { modulesOf } from '../../app/project.ts';
import { readSchemaFiles } from '../../engine/server/read-schemas.ts';
import { launchChromium, storageWith } from '../../engine/testing/chromium.ts';
import { qiping, start } from './command-line.ts';
import { type Measurement, interleave, formatTiming, type Timing } from './measure.ts';

const MAX_LINES = 25;

function within(seconds: number, measure: string, timing: Timing): Measurement {
  const ours = seconds < 60 ? formatTiming(timing) : `${(timing.median / 1000).toFixed(0)} s`;
  return { measure, ours, baseline: '', target: `${seconds} s`, isMet: timing.median <= seconds * 1000 };
}

async function timed(rounds: number, ...args: string[]): Promise<Timing> {
  return (await interleave(rounds, { ours: () => Promise.resolve(qiping(...args)) })).ours;
}

function pageLength(): Measurement {
  const pages = readSchemaFiles(modulesOf({})).filter(({ place }) => place.startsWith('pages/'));
  const lengths = sortBy(pages.map(({ text }) => text.trimEnd().split('\n').length));
  const median = lengths[Math.floor(lengths.length / 2)] ?? NaN;
  return {
    measure: `The median of ${pages.length} page files`,
    ours: `${median} lines`,
    baseline: '',
    target: `${MAX_LINES} lines`,
    isMet: median <= MAX_LINES,
  };
}

/** From writing a page's file until Chromium shows the changed header over its rows. */
async function reload(scratch: string): Promise<Timing> {
  const [data, folder] = [['--data', join(scratch, 'data')], join(scratch, 'schemas')];
  let saves = 0;
  const save = (): void => {
    const columns = { barcode: { title: `Save ${++saves}` } };
    writeFileSync(join(folder, 'pages/GasCylinder/CylinderList.json'), JSON.stringify({ columns }));
  };
  mkdirSync(join(folder, 'pages/GasCylinder'), { recursive: true });
  qiping('demo', '--cylinders', '200', ...data);
  const token = qiping('token', 'admin', ...data);
  const [server, browser] = await Promise.all([
    start(['--watch', '--schemas', folder, ...data]),
    launchChromium(),
  ]);
  const tab = await browser.newPage({ storageState: storageWith(server.origin, token) });
  await tab.goto(`${server.origin}/GasCylinder/CylinderList`);
  const shown = (title: string): boolean =>
    document.querySelector('thead')?.textContent.includes(title) === true &&
    document.querySelector('tr[data-row-key]') !== null;
  await tab.waitForFunction(shown, '');
  const { ours } = await interleave(
    11,
    { ours: () => (save(), tab.waitForFunction(shown, `Save ${saves}`)) },
    { prepare: () => tab.waitForTimeout(1000) },
  );
  await Promise.all([browser.close(), server.stop()]);
  return ours;
}

export async function benchTools(): Promise<Measurement[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  const reloading = await reload(scratch).finally(() => rmSync(scratch, { recursive: true }));
  return [
    pageLength(),
    within(1, 'A saved page, until the open browser shows it', reloading),
    within(3, '`check` of all pages and regions', await timed(7, 'check')),
  ];
}

/** On a database, smoke only reads. Without one it also fills the demo and submits the forms. */
export async function benchSmoke(): Promise<Measurement[]> {
  const data = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  qiping('demo', '--fillings', '6000', '--data', data);
  const reading = await timed(1, 'smoke', '--no-browser', '--data', data).finally(() =>
    rmSync(data, { recursive: true }),
  );
  return [
    within(120, "All pages' HTTP smoke tests, on a filled database", reading),
    within(600, 'All of `smoke`: the demo, HTTP, Chromium and forms', await timed(1, 'smoke')),
  ];
}
