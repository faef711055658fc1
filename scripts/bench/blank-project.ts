/** How soon a blank project's server answers, against the gas platform's. Both are on the embedded database. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { qiping, qipingIn, start } from './command-line.ts';
import { formatTiming, interleave, type Measurement } from './measure.ts';

const ALLOWED_RATIO = 0.5;

export async function benchBlankProject(): Promise<Measurement[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  const project = join(scratch, 'blank');
  qiping('create', project);

  let server: Awaited<ReturnType<typeof start>> | undefined;
  const stop = async (): Promise<unknown> => server?.stop().finally(() => (server = undefined));

  async function compare(measure: string, prepare: () => Promise<unknown>): Promise<Measurement> {
    const starting = (folder: string) => async (): Promise<unknown> => (server = await start([], '', folder));
    // The scratch folder has no qiping.json, so the platform runs there.
    const contenders = { blank: starting(project), platform: starting(scratch) };
    const { blank, platform } = await interleave(7, contenders, { warmUps: 1, prepare });
    const ratio = blank.median / platform.median;
    return {
      measure,
      ours: `${formatTiming(blank)}, ${ratio.toFixed(2)} of the platform's`,
      baseline: formatTiming(platform),
      target: String(ALLOWED_RATIO),
      isMet: ratio <= ALLOWED_RATIO,
    };
  }

  const first = await compare('First start of a blank project', async () => {
    await stop();
    for (const folder of [project, scratch]) rmSync(join(folder, '.data'), { recursive: true, force: true });
  });
  await stop();
  qipingIn(project, 'init');
  qipingIn(scratch, 'init', '--region', '110100');
  const later = await compare('Later start of a blank project', stop);
  await stop();
  rmSync(scratch, { recursive: true });
  return [first, later];
}
