/** An export of every cylinder as a job of a real server process, against SheetJS writing some of the same rows. */
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import XLSX from 'xlsx';
import { requireAccount } from '../../app/commands/command.ts';
import { operatorContext } from '../../app/install.ts';
import { exportedColumns, exportedRow, exportedTitles } from '../../engine/schema/view/export-sheet.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import { ALWAYS } from '../../engine/schema/model.ts';
import { isJobActive, type JobView } from '../../engine/schema/view/job-view.ts';
import { pageView } from '../../engine/schema/view/page-view.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import type { Runtime } from '../../engine/server/runtime.ts';
import { selectOf } from '../../engine/server/query/list-query.ts';
import { Params } from '../../engine/server/params.ts';
import { selectSql } from '../../engine/server/query/query.ts';
import { formatRows } from '../../engine/server/query/read.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { start } from './command-line.ts';
import { type Measurement, interleave, type Timing } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const PEER_ROWS = 200_000;
const [MAX_MEGABYTES, MIN_RATIO] = [300, 1.5];
const ROUNDS = 3;

/** The archive's pages each have one category. This has the same columns, and every cylinder. */
const PAGE = { extends: 'cylinder-list', title: 'All', endpoint: { path: '/api/bench/all' } };

async function peerCells(runtime: Runtime): Promise<(string | number)[][]> {
  const context = operatorContext(runtime);
  const page = getOrThrow(context.catalog.pages, 'GasCylinder/CylinderList');
  const query = { ...page.list, where: ALWAYS, select: selectOf(page.list.columns, [], new Params({})) };
  const raw = await queryRows<Values>(context.db, sql`${selectSql(query, context)} limit ${PEER_ROWS}`);
  const columns = exportedColumns(pageView(page, context));
  return [
    exportedTitles(columns),
    ...formatRows(raw, query, 0, context).map((row) => exportedRow(row, columns)),
  ];
}

/** SheetJS's fastest settings that still write a compressed file. */
function writeWithSheetJs(cells: (string | number)[][]): Promise<unknown> {
  const sheet = XLSX.utils.aoa_to_sheet(cells, { dense: true } as XLSX.AOA2SheetOpts);
  return Promise.resolve(
    XLSX.write({ SheetNames: ['A'], Sheets: { A: sheet } }, { type: 'buffer', compression: true }),
  );
}

/** Starts the export job and downloads its file to the last byte. Returns the number of rows. */
async function exportAll(origin: string, token: string): Promise<number> {
  // SheetJS blocks this process for longer than the server keeps an idle connection.
  const get = (url: string): Promise<Response> =>
    fetch(origin + url, { headers: { authorization: `Bearer ${token}`, connection: 'close' } });
  const jobAt = async (url: string): Promise<JobView> => (await get(url)).json() as Promise<JobView>;
  let job = await jobAt(`${PAGE.endpoint.path}?isExport=true&isBackground=true`);
  while (isJobActive(job)) job = await sleep(200).then(() => jobAt(`/api/jobs/${job.id}`));
  assert.ok(job.resultUrl, job.Message);
  await (
    await get(job.resultUrl)
  ).body?.pipeTo(Writable.toWeb(new Writable({ write: (_chunk, _encoding, next) => next() })));
  return job.done ?? 0;
}

/** The process's peak resident memory, as Linux reports it. */
function peakMegabytesOf(pid?: number): number {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;
}

const formatWhole = (number: number): string => Math.round(number).toLocaleString('en');

function formatRate(rows: number, { median, lowerQuartile: least, upperQuartile: most }: Timing): string {
  const [usual, slow, fast] = [median, most, least].map((ms) => formatWhole((rows * 1000) / ms));
  return `${usual} rows/s (${slow} to ${fast})`;
}

export async function benchExport({ runtime, databaseUrl }: BenchServer): Promise<Measurement[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  mkdirSync(join(scratch, 'schemas/pages/Bench'), { recursive: true });
  writeFileSync(join(scratch, 'schemas/pages/Bench/All.json'), JSON.stringify(PAGE));
  const token = await openSession(
    runtime.database.sql,
    (await requireAccount(runtime, 'admin')).id,
    'browser',
  );
  const cells = await peerCells(runtime);
  const server = await start(
    ['--data', join(scratch, 'data'), '--schemas', join(scratch, 'schemas')],
    databaseUrl,
  );
  try {
    const atStart = peakMegabytesOf(server.pid);
    let rows = 0;
    const { ours, peer } = await interleave(ROUNDS, {
      ours: async () => (rows = await exportAll(server.origin, token)),
      peer: () => writeWithSheetJs(cells),
    });
    const [peak, peerRows] = [peakMegabytesOf(server.pid), cells.length - 1];
    const ratio = rows / ours.median / (peerRows / peer.median);
    return [
      {
        measure: `Export of ${formatWhole(rows)} rows: the server's peak resident memory`,
        ours: `${formatWhole(peak)} MB`,
        baseline: `${formatWhole(atStart)} MB once started`,
        target: `Under ${MAX_MEGABYTES} MB`,
        isMet: peak < MAX_MEGABYTES,
      },
      {
        measure: `Export of ${formatWhole(rows)} rows of ${cells[0]?.length} columns, against SheetJS writing ${formatWhole(peerRows)}`,
        ours: `${formatRate(rows, ours)}, ${ratio.toFixed(1)} times`,
        baseline: formatRate(peerRows, peer),
        target: `${MIN_RATIO} times`,
        isMet: ratio >= MIN_RATIO,
      },
    ];
  } finally {
    await server.stop();
    rmSync(scratch, { recursive: true });
  }
}
