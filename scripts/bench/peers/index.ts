/** The same lists in Qiping, react-admin and amis, from the same endpoints, timed in Chromium. */
import { range } from 'lodash-es';
import type { Browser, Locator, Page } from 'playwright-core';
import { exportedRow } from '../../../engine/schema/view/export-sheet.ts';
import { MAX_PAGE_SIZE } from '../../../engine/schema/protocol.ts';
import { withParams } from '../../../engine/schema/url.ts';
import type { ListReply } from '../../../engine/schema/view/views.ts';
import { launchChromium } from '../../../engine/testing/chromium.ts';
import { type Measurement, formatTiming, timingOf } from '../measure.ts';
import type { BenchServer } from '../bench-server.ts';
import { type Peer, servePeer } from './peer.ts';
import { type List, LOGIN, pageOf, type Site, withSite } from './site.ts';
import { type Rows, BrowserSession } from './browser-session.ts';

const ROUNDS = 9;
const PAGE_CHANGES = 3;
/** More than the window has room for, and more than the page before had. */
const FIRST_ROWS = 25;

const MEASURES: { step: Step; measure: string; peer: Peer; target?: number }[] = [
  { step: 'turn', measure: 'Next page', peer: 'react-admin', target: 0.5 },
  { step: 'open', measure: 'Another list from the menu, the first time', peer: 'react-admin', target: 0.7 },
  { step: 'reopen', measure: 'The same, for a list that was open before', peer: 'react-admin', target: 0.7 },
  { step: 'tap', measure: 'The same, the first time and with no hover', peer: 'react-admin' },
  { step: 'first', measure: '500 rows, to the first rows', peer: 'react-admin', target: 0.3 },
  { step: 'all', measure: '500 rows, to the last row', peer: 'react-admin' },
  { step: 'cold', measure: 'Cold load of a list page', peer: 'amis', target: 0.7 },
  { step: 'cold', measure: 'The same', peer: 'react-admin' },
];

type Step = 'cold' | 'open' | 'tap' | 'reopen' | 'turn' | 'first' | 'all';
type Times = Partial<Record<Step, number[]>>;

interface Contender {
  name: Peer | 'Qiping';
  origin: string;
  path: string;
  /** Without controls, only the first load is timed. */
  controls?: (page: Page) => { entry: (list: List) => Locator; next: Locator; sizes: Locator; most: Locator };
}

const inQiping: Contender['controls'] = (page) => ({
  entry: ({ name }) => page.locator(`header a[href="/${pageOf(name)}"]`).first(),
  next: page.locator('.ant-pagination-next'),
  sizes: page.locator('.ant-pagination-options .ant-select'),
  most: page.locator('.ant-select-item-option', { hasText: String(MAX_PAGE_SIZE) }),
});

const inReactAdmin: Contender['controls'] = (page) => ({
  entry: ({ name }) => page.locator(`a[href="#/${name}"]`),
  next: page.locator('[aria-label="Go to next page"]'),
  sizes: page.locator('.MuiTablePagination-select[role=combobox]'),
  most: page.locator(`li[data-value="${MAX_PAGE_SIZE}"]`),
});

/** A list's first 500 rows, as the server gives them. */
interface ListWithRows extends List {
  rows: Rows;
}

async function fetchRows({ call }: BenchServer, list: List): Promise<ListWithRows> {
  const reply = await call<ListReply>(LOGIN, withParams(list.url, { CountPerPage: MAX_PAGE_SIZE }));
  return { ...list, rows: reply.list.map((row) => exportedRow(row, list.columns).map(String)) };
}

async function runScenario(
  session: BrowserSession,
  { path, controls }: Contender,
  lists: ListWithRows[],
): Promise<Times> {
  const [home, second, third] = lists as [ListWithRows, ListWithRows, ListWithRows];
  const rowsOf = ({ rows, pageSize }: ListWithRows, pageIndex = 0): Rows =>
    rows.slice(pageIndex * pageSize, (pageIndex + 1) * pageSize);
  const cold = await session.load(path, rowsOf(home));
  if (!controls) return { cold };
  const { entry, next, sizes, most } = controls(session.page);
  const open = await session.click(entry(second), [rowsOf(second)]);
  const tap = await session.click(entry(third), [rowsOf(third)], { rest: 0 });
  const reopen = await session.click(entry(home), [rowsOf(home)]);
  const turn: number[] = [];
  for (const pageIndex of range(1, PAGE_CHANGES + 1))
    turn.push(...(await session.click(next, [rowsOf(home, pageIndex)])));
  await sizes.click();
  const long = await session.click(most, [home.rows.slice(0, FIRST_ROWS), home.rows]);
  return { cold, open, tap, reopen, turn, first: long.slice(0, 1), all: long.slice(1) };
}

async function compareApps(
  bench: BenchServer,
  browser: Browser,
  site: Site,
  contenders: Contender[],
): Promise<Measurement[]> {
  const lists = await Promise.all(site.lists.map((list) => fetchRows(bench, list)));
  const runs: { name: Contender['name']; times: Times }[] = [];
  for (const round of range(-1, ROUNDS)) {
    for (const contender of round % 2 === 0 ? contenders : contenders.toReversed()) {
      const session = await BrowserSession.begin(browser, contender.origin, bench.tokens[LOGIN]);
      // The first round is a warm-up for the server and the browser, and only loads each app.
      const times = await runScenario(
        session,
        round < 0 ? { ...contender, controls: undefined } : contender,
        lists,
      );
      if (round >= 0) runs.push({ name: contender.name, times });
      await session.page.close();
    }
  }
  return MEASURES.map(({ step, measure, peer, target }) => {
    const timing = (of: Contender['name']): ReturnType<typeof timingOf> =>
      timingOf(runs.flatMap(({ name, times }) => (name === of && times[step]) || []));
    const [ours, theirs] = [timing('Qiping'), timing(peer)];
    const ratio = ours.median / theirs.median;
    return {
      measure,
      ours: `${formatTiming(ours)}, ${ratio.toFixed(2)} of it`,
      baseline: `${peer}: ${formatTiming(theirs)}`,
      target: target ? `${target} of it` : 'none',
      isMet: ratio <= (target ?? Infinity),
    };
  });
}

export function benchPeers(bench: BenchServer): Promise<Measurement[]> {
  return withSite(bench, async (site) => {
    const home = site.lists[0]?.name ?? '';
    const reactAdmin = await servePeer(bench, 'react-admin', site);
    const amis = await servePeer(bench, 'amis', site);
    const browser = await launchChromium();
    try {
      return await compareApps(bench, browser, site, [
        { name: 'Qiping', origin: bench.origin, path: `/${pageOf(home)}`, controls: inQiping },
        {
          name: 'react-admin',
          origin: reactAdmin.listeningOrigin,
          path: `/#/${home}`,
          controls: inReactAdmin,
        },
        { name: 'amis', origin: amis.listeningOrigin, path: '/' },
      ]);
    } finally {
      await Promise.all([browser.close(), reactAdmin.close(), amis.close()]);
    }
  });
}
