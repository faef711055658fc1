/** `npm run bench [PART...]`. The small city fills DATABASE_URL, which must be empty, or else a throwaway embedded database. */
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { difference, intersection } from 'lodash-es';
import { withRuntime } from '../../app/commands/command.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { benchApprovals } from './approvals.ts';
import { benchAutomations } from './automations.ts';
import { benchBlankProject } from './blank-project.ts';
import { benchBundles } from './bundles.ts';
import { benchCockpit } from './cockpit.ts';
import { benchCockpitHeap } from './cockpit-heap.ts';
import { benchExport } from './export.ts';
import { benchFillings } from './fillings.ts';
import { benchFormulas } from './formulas.ts';
import { benchImports } from './imports.ts';
import { benchTools, benchSmoke } from './tools.ts';
import { largeCities } from './large-cities.ts';
import { benchLines } from './lines.ts';
import { benchLists } from './lists.ts';
import { benchLoad } from './load.ts';
import type { Measurement } from './measure.ts';
import { benchPeers } from './peers/index.ts';
import { benchPickers } from './pickers.ts';
import { benchPivots } from './pivots.ts';
import { benchScale } from './scale.ts';
import { type BenchServer, withBenchServer } from './bench-server.ts';
import { benchStartup } from './startup.ts';

type Parts = Record<string, (bench: BenchServer) => Promise<Measurement[]>>;

const CYLINDERS = 50_000;
const databaseUrl = process.env.DATABASE_URL || undefined;

const ON_SMALL_CITY: Parts = {
  lists: benchLists,
  formulas: benchFormulas,
  pivots: benchPivots,
  bundles: benchBundles,
  peers: benchPeers,
  imports: benchImports,
  lines: benchLines,
  automations: benchAutomations,
  approvals: benchApprovals,
  pickers: benchPickers,
  startup: benchStartup,
  blank: benchBlankProject,
  heap: benchCockpitHeap,
  kit: benchTools,
  smoke: benchSmoke,
};

const ON_LARGE_CITY: Parts = {
  scale: async (large) =>
    withBenchServer({ databaseUrl: (await largeCities(databaseUrl ?? '')).tenth }, (tenth) =>
      benchScale(large, tenth),
    ),
  fillings: async (bench) => [...(await benchCockpit(bench)), ...(await benchFillings(bench))],
  export: benchExport,
  load: benchLoad,
};

async function report(heading: string, parts: Parts, names: string[], bench: BenchServer): Promise<void> {
  console.log(`\n${heading}, Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  console.log('| Measure | Qiping | Baseline | Target | Met |\n| --- | --- | --- | --- | --- |');
  for (const name of names)
    for (const { measure, ours, baseline, target, isMet } of (await parts[name]?.(bench)) ?? [])
      console.log(`| ${measure} | ${ours} | ${baseline} | ${target} | ${isMet ? 'yes' : 'NO'} |`);
}

const known = Object.keys({ ...ON_SMALL_CITY, ...ON_LARGE_CITY });
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
const [small = [], large = []] = [ON_SMALL_CITY, ON_LARGE_CITY].map((parts) =>
  intersection(Object.keys(parts), asked),
);
if (difference(asked, known).length > 0) throw new Error(`The parts are ${known.join(', ')}.`);

if (small.length > 0) {
  const data = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  await withRuntime({ data, databaseUrl }, (runtime) => {
    if (runtime.installation.isInstalled)
      throw new Error('The benchmark adds and deletes rows, so it needs an empty database.');
    return fillDemo(runtime, { cylinders: CYLINDERS, fillings: 0, years: 1 });
  })
    .then(() =>
      withBenchServer({ data, databaseUrl }, (bench) =>
        report(
          `${databaseUrl ? 'PostgreSQL' : 'PGlite'}, ${CYLINDERS} cylinders`,
          ON_SMALL_CITY,
          small,
          bench,
        ),
      ),
    )
    .finally(() => rmSync(data, { recursive: true }));
}
if (large.length > 0 && databaseUrl) {
  await withBenchServer({ databaseUrl: (await largeCities(databaseUrl)).large }, (bench) =>
    report('PostgreSQL, the large city', ON_LARGE_CITY, large, bench),
  );
} else if (large.length > 0) {
  console.log(`\nThese parts need PostgreSQL in DATABASE_URL: ${large.join(', ')}.`);
  process.exitCode = small.length > 0 ? 0 : 1;
}
