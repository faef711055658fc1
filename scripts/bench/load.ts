/** A busy day on a real server process: users open pages, scales upload and an export runs, while a scale asks for permits. */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk, compact, map, range, uniq } from 'lodash-es';
import { SeededRandom } from '../../app/demo/random.ts';
import type { Values } from '../../engine/schema/json.ts';
import { isJobActive, type JobView } from '../../engine/schema/view/job-view.ts';
import { DEVICE, type UploadReply } from '../../plugins/filling/protocol.ts';
import { start } from './command-line.ts';
import { checksBefore, recordsOf, fillableCylinders } from './fillings.ts';
import { type Measurement, formatTiming, timingOf } from './measure.ts';
import { type FirstRequest, listFirstRequests } from './first-requests.ts';
import { createClient, type BenchServer } from './bench-server.ts';

const USERS = 50;
const [BUSY_SECONDS, IDLE_SECONDS] = [300, 30];
/** How long a user reads a page, in milliseconds. */
const THINK_TIME_MS = [2000, 18_000] as const;
const [UPLOAD_SIZE, UPLOAD_PAUSE, PERMIT_PAUSE] = [20, 1000, 50];
const MAX_RATIO = 5;

type Call = BenchServer['call'];

interface Samples {
  times: number[];
  errors: string[];
}

const p99 = (times: number[]): number =>
  times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)] ?? NaN;

/** Alternates between a pause and the work until the time is up. */
async function repeat(seconds: number, pause: () => number, work: () => Promise<unknown>): Promise<Samples> {
  const samples: Samples = { times: [], errors: [] };
  const end = performance.now() + seconds * 1000;
  for (await sleep(pause()); performance.now() < end; await sleep(pause())) {
    const begin = performance.now();
    await work().catch(({ message }: Error) => samples.errors.push(message));
    samples.times.push(performance.now() - begin);
  }
  return samples;
}

async function upload(call: Call, cylinders: Values[]): Promise<void> {
  const fillings = recordsOf(cylinders);
  for (const [path, records] of Object.entries({ checks: checksBefore(fillings), fillings })) {
    const { results } = await call<UploadReply>('device', `${DEVICE}/${path}`, {
      method: 'POST',
      body: JSON.stringify({ records }),
    });
    assert.deepEqual(uniq(map(results, 'status')), ['stored']);
  }
}

async function exportArchive(call: Call): Promise<void> {
  let job = await call<JobView>(
    'city',
    '/api/samr/Cylinder/list?CylinderCategory=1&isExport=true&isBackground=true',
  );
  while (isJobActive(job)) job = await sleep(1000).then(() => call<JobView>('city', `/api/jobs/${job.id}`));
  assert.ok(job.resultUrl, job.Message);
}

export async function benchLoad(bench: BenchServer): Promise<Measurement[]> {
  const openings: FirstRequest[][] = [];
  for (const login of ['city', 'district', 'station']) openings.push(await listFirstRequests(bench, login));
  const cylinders = await fillableCylinders(bench);
  const [asked, batches] = [cylinders.slice(0, 3000), chunk(cylinders.slice(3000), UPLOAD_SIZE)];
  const data = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  const server = await start(['--data', data], bench.databaseUrl);
  const call = createClient(server.origin, bench.tokens);
  const random = new SeededRandom(USERS);
  const permits = (seconds: number): Promise<Samples> =>
    repeat(
      seconds,
      () => PERMIT_PAUSE,
      () => call('device', `${DEVICE}/permit?balance=01&barcode=${String(random.pick(asked).barcode)}`),
    );
  const user = (pages: FirstRequest[]): Promise<Samples> =>
    repeat(
      BUSY_SECONDS,
      () => random.between(...THINK_TIME_MS),
      () => {
        const { login, url } = random.pick(pages);
        return call(login, url);
      },
    );
  try {
    await permits(IDLE_SECONDS / 3);
    const before = await permits(IDLE_SECONDS);
    const [busy, uploads, exports, ...users] = await Promise.all([
      permits(BUSY_SECONDS),
      repeat(
        BUSY_SECONDS,
        () => UPLOAD_PAUSE,
        () => upload(call, batches.shift() ?? []),
      ),
      repeat(
        BUSY_SECONDS,
        () => 0,
        () => exportArchive(call),
      ),
      ...compact(range(USERS).map((index) => openings[index % openings.length])).map(user),
    ]);
    const idle = [...before.times, ...(await permits(IDLE_SECONDS)).times];
    const errors = [busy, uploads, exports, ...users].flatMap((each) => each.errors);
    for (const error of uniq(errors)) console.error(error);
    const opened = users.flatMap(({ times }) => times);
    const ratio = p99(busy.times) / p99(idle);
    return [
      {
        measure: `${USERS} users for ${BUSY_SECONDS / 60} minutes: ${opened.length} pages, ${uploads.times.length} uploads, ${exports.times.length} exports`,
        ours: `${errors.length} errors; a page takes ${formatTiming(timingOf(opened))}, p99 ${p99(opened).toFixed(0)} ms`,
        baseline: '',
        target: 'no error',
        isMet: errors.length === 0,
      },
      {
        measure: "The permit's p99 meanwhile, against idle",
        ours: `${p99(busy.times).toFixed(1)} ms, ${ratio.toFixed(1)} times; median ${formatTiming(timingOf(busy.times))}`,
        baseline: `${p99(idle).toFixed(1)} ms; median ${formatTiming(timingOf(idle))}`,
        target: `${MAX_RATIO} times`,
        isMet: ratio <= MAX_RATIO,
      },
    ];
  } finally {
    await server.stop();
    rmSync(data, { recursive: true });
  }
}
