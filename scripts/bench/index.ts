/** `npm run bench [lists] [bundles] [imports] [startup]`. It fills DATABASE_URL, which must be empty, or else a throwaway embedded database. */
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { withPlatform } from '../../app/commands/command.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { benchBundles } from './bundles.ts';
import { benchImports } from './imports.ts';
import { benchLists } from './lists.ts';
import { stageOn } from './stage.ts';
import { benchStartup } from './startup.ts';

const BENCHES = { lists: benchLists, bundles: benchBundles, imports: benchImports, startup: benchStartup };
const CYLINDERS = 50_000;

const wanted = process.argv.slice(2);
const databaseUrl = process.env.DATABASE_URL || undefined;
const data = mkdtempSync(join(tmpdir(), 'qiping-bench-'));

await withPlatform({ data, databaseUrl }, async (platform) => {
  if (platform.installation.region)
    throw new Error('The benchmark adds and deletes rows, so it needs an empty database.');
  await fillDemo(platform, { cylinders: CYLINDERS, fillings: 0 });
  const stage = await stageOn(platform);
  console.log(
    `${databaseUrl ? 'PostgreSQL' : 'PGlite'}, ${CYLINDERS} cylinders, Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`,
  );
  console.log('| Measure | Qiping | Baseline | Target | Met |\n| --- | --- | --- | --- | --- |');
  for (const [name, bench] of Object.entries(BENCHES)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    for (const { measure, ours, baseline, target, isMet } of await bench(stage)) {
      console.log(`| ${measure} | ${ours} | ${baseline} | ${target} | ${isMet ? 'yes' : 'NO'} |`);
    }
  }
  await stage.close();
}).finally(() => rmSync(data, { recursive: true }));
