import { partition } from 'lodash-es';
import { emitSpecs } from '../../engine/testing/emit/emit.ts';
import type { SmokeSetup } from './smoke-target.ts';

export async function emitSmoke(
  { target, pages }: SmokeSetup,
  folder: string,
  overwrites: boolean,
): Promise<number> {
  const [skipped, others] = partition(pages, 'skipReason');
  const { written, kept } = await emitSpecs(target, others, folder, overwrites);
  for (const { id, skipReason } of skipped) console.log(`Skipped ${id}: ${skipReason}.`);
  for (const path of kept) console.log(`Kept ${path}, which has been edited. --force overwrites it.`);
  console.log(`Wrote ${written.length} files in ${folder}. To run them, set QIPING_URL and QIPING_TOKEN, then:
  npm install --save-dev @playwright/test
  npx playwright install chromium   # or name one in CHROME_PATH
  npx playwright test --config ${folder}`);
  return 0;
}
