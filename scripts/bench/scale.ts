/** What users wait for in the large city: opening each page, a search for part of a barcode, and a page far down a list. */
import assert from 'node:assert/strict';
import { sql } from 'kysely';
import { find, map, sortBy } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import { withParams } from '../../engine/schema/url.ts';
import type { ListReply } from '../../engine/schema/view/views.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import { catalogFor } from '../../engine/server/runtime.ts';
import { rawSummary } from './fillings.ts';
import { type Measurement, interleave, formatTiming, type Timing, timingOf } from './measure.ts';
import { type FirstRequest, listFirstRequests } from './first-requests.ts';
import type { BenchServer } from './bench-server.ts';

const [SHARE_OF_RAW, MAX_GROWTH, SEARCH_SPEED_UP, FAR_PAGE_RATIO] = [0.2, 2, 20, 3];
const FAR_PAGE = 5000;
/** The baseline is timed again after this many pages, so that it runs under the same machine load as they do. */
const PAGES_BETWEEN_BASELINES = 80;

const LISTS = [
  {
    table: 'cylinder',
    barcode: 'barcode',
    counts: 'approval_status = 3',
    page: 'GasCylinder/CylinderList',
  },
  {
    table: 'filling',
    barcode: 'cylinder_barcode',
    counts: "state <> 'voided'",
    page: 'GasCylinder/FillingList',
  },
];

type List = (typeof LISTS)[number] & { url: string };

/** The tables that grow are those that have roll-ups. */
function readsGrownTable({ runtime }: BenchServer, id: string): boolean {
  const { report, list } = getOrThrow(catalogFor(runtime).pages, id);
  return (report?.sides ?? [list]).some(({ entity }) => entity.rollups.length > 0);
}

async function benchFirstRequests(
  large: BenchServer,
  tenth: BenchServer,
  openings: FirstRequest[],
): Promise<Measurement[]> {
  const pages: { id: string; name: string; timing: Timing; growth: number }[] = [];
  const baselines: number[] = [];
  for (const [index, { id, login, url }] of openings.entries()) {
    if (index % PAGES_BETWEEN_BASELINES === 0)
      baselines.push((await interleave(1, { raw: () => rawSummary(large) })).raw.median);
    const { all, some } = await interleave(3, {
      all: () => large.call(login, url),
      some: () => tenth.call(login, url),
    });
    pages.push({ id, name: `${id} as ${login}`, timing: all, growth: all.median / some.median });
  }
  const raw = timingOf(baselines);
  const isQuick = ({ median }: Timing): boolean => median < raw.median * SHARE_OF_RAW;
  const quick = map(pages, 'timing').filter(isQuick).length;
  const growthOf = (among: typeof pages, which: string): Measurement => {
    const { median, lowerQuartile: least, upperQuartile: most } = timingOf(map(among, 'growth'));
    return {
      measure: `The median of ${among.length} ${which}, against a tenth of the data`,
      ours: `${median.toFixed(2)} times (${least.toFixed(2)} to ${most.toFixed(2)})`,
      baseline: '',
      target: `${MAX_GROWTH} times`,
      isMet: median <= MAX_GROWTH,
    };
  };
  return [
    {
      measure: 'Opening calls under a fifth of the raw summary',
      ours: `${quick} of ${pages.length}; the median takes ${formatTiming(timingOf(pages.map(({ timing }) => timing.median)))}`,
      baseline: formatTiming(raw),
      target: 'all',
      isMet: quick === pages.length,
    },
    growthOf(pages, 'calls'),
    growthOf(
      pages.filter(({ id }) => readsGrownTable(large, id)),
      'on the tables that grow',
    ),
    ...sortBy(pages, ({ timing }) => -timing.median)
      .slice(0, 10)
      .map(({ name, timing }) => ({
        measure: name,
        ours: `${formatTiming(timing)}, ${(timing.median / raw.median).toFixed(2)} of it`,
        baseline: '',
        target: String(SHARE_OF_RAW),
        isMet: isQuick(timing),
      })),
  ];
}

/** The baseline only counts. It filters on a value that no index has, which forces a table scan. */
async function benchSearch(bench: BenchServer, { table, barcode, counts, url }: List): Promise<Measurement> {
  const db = bench.runtime.database.sql;
  const samples = await queryRows<{ part: string }>(
    db,
    sql`select right(barcode, 8) as part from cylinder where category = 1 and id % 997 = 0 order by md5(barcode) limit 9`,
  );
  const times = { ours: [] as number[], scan: [] as number[] };
  for (const { part } of samples) {
    const found: number[] = [];
    const { ours, scan } = await interleave(1, {
      ours: async () =>
        found.push((await bench.call<ListReply>('city', withParams(url, { Barcode: part }))).totalCount),
      async scan() {
        const counting = sql`select count(*) from ${sql.id(table)} where ${sql.id(barcode)} || '' ilike ${`%${part}%`}
          and category + 0 = 1 and ${sql.raw(counts)}`;
        found.push(...map(await queryRows<{ count: number }>(db, counting), 'count'));
      },
    });
    assert.equal(found[0], found[1]);
    times.ours.push(ours.median);
    times.scan.push(scan.median);
  }
  const [ours, scan] = [timingOf(times.ours), timingOf(times.scan)];
  const speedUp = scan.median / ours.median;
  return {
    measure: `Part of a barcode, among ${table}s`,
    ours: `${formatTiming(ours)}, ${speedUp.toFixed(0)} times faster`,
    baseline: formatTiming(scan),
    target: `${SEARCH_SPEED_UP} times faster`,
    isMet: speedUp >= SEARCH_SPEED_UP,
  };
}

async function benchFarPage({ call }: BenchServer, { table, url }: List): Promise<Measurement> {
  const page = (PageIndex: number) => async (): Promise<void> =>
    assert.equal((await call<ListReply>('city', withParams(url, { PageIndex }))).list.length, 20);
  const { first, far } = await interleave(41, { first: page(1), far: page(FAR_PAGE) }, { warmUps: 5 });
  const ratio = far.median / first.median;
  return {
    measure: `Page ${FAR_PAGE.toLocaleString('en')} of the ${table}s, against page 1`,
    ours: `${formatTiming(far)}, ${ratio.toFixed(1)} times`,
    baseline: formatTiming(first),
    target: `${FAR_PAGE_RATIO} times`,
    isMet: ratio <= FAR_PAGE_RATIO,
  };
}

export async function benchScale(large: BenchServer, tenth: BenchServer): Promise<Measurement[]> {
  const openings = [
    ...(await listFirstRequests(large, 'city')),
    ...(await listFirstRequests(large, 'district')),
  ];
  const measurements = await benchFirstRequests(large, tenth, openings);
  for (const each of LISTS) {
    const list = { ...each, url: find(openings, { id: each.page })?.url ?? '' };
    measurements.push(await benchSearch(large, list), await benchFarPage(large, list));
  }
  return measurements;
}
