/** What a thousand more page files cost: the time until the server answers, and the code that a browser loads. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range } from 'lodash-es';
import { benchBundles } from './bundles.ts';
import { qiping, start } from './command-line.ts';
import { type Measurement, interleave, formatTiming } from './measure.ts';

const PAGES = 1000;
const ALLOWED_MS = 2000;

const where = (index: number): object => ({ category: 1, volume: { gte: index } });

const KINDS: Record<string, (index: number) => object> = {
  'pages of their own': (index) => ({
    kind: 'list',
    title: `Page ${index}`,
    source: { entity: 'cylinder', where: where(index) },
    filters: { Barcode: { op: 'contains' }, Status: { field: 'cylinderStatus' }, MakeDate: { op: 'range' } },
    columns: { barcode: {}, stationName: {}, volume: {}, makeDate: {} },
    export: {},
    rowActions: { view: { detail: 'cylinder' } },
  }),
  "pages on the archive's template": (index) => ({
    extends: 'cylinder-list',
    title: `Page ${index}`,
    endpoint: { path: `/api/many/${index}` },
    source: { where: where(index) },
  }),
};

function writePages(folder: string, pageOf: (index: number) => object): string[] {
  mkdirSync(join(folder, 'pages/Many'), { recursive: true });
  for (const index of range(PAGES))
    writeFileSync(join(folder, `pages/Many/Page${index}.json`), JSON.stringify(pageOf(index)));
  return ['--schemas', folder];
}

export async function benchStartup(): Promise<Measurement[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  const data = ['--data', join(scratch, 'data')];
  qiping('demo', '--cylinders', '200', ...data);
  const tokens = { city: qiping('token', 'admin', ...data) };

  let server: Awaited<ReturnType<typeof start>> | undefined;
  const stop = async (): Promise<unknown> => server?.stop().finally(() => (server = undefined));
  const starting = (args: string[]) => async (): Promise<unknown> =>
    (server = await start([...data, ...args]));
  const listCode = async (args: string[]): Promise<string> => {
    await stop().then(starting(args));
    return (await benchBundles({ origin: server?.origin ?? '', tokens })).at(-1)?.ours ?? '';
  };

  const measurements: Measurement[] = [];
  for (const [kind, pageOf] of Object.entries(KINDS)) {
    const more = writePages(join(scratch, 'schemas'), pageOf);
    const { ours, plain } = await interleave(
      7,
      { ours: starting(more), plain: starting([]) },
      { warmUps: 1, prepare: stop },
    );
    const allowed = plain.median + ALLOWED_MS;
    measurements.push({
      measure: `Start-up with 1,000 more ${kind}`,
      ours: formatTiming(ours),
      baseline: formatTiming(plain),
      target: `${allowed.toFixed(0)} ms`,
      isMet: ours.median <= allowed,
    });
  }
  const [ours, baseline] = [await listCode(['--schemas', join(scratch, 'schemas')]), await listCode([])];
  await stop();
  rmSync(scratch, { recursive: true });
  return [
    ...measurements,
    {
      measure: 'First list page, with 1,000 more pages',
      ours,
      baseline,
      target: 'the same',
      isMet: ours === baseline,
    },
  ];
}
