/** What `qiping smoke` does for testers: choosing pages, deployed servers, reports and emitted specs. */
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { find, map, pickBy, times, uniq } from 'lodash-es';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { smoke } from '../../../app/commands/smoke.ts';
import { PUBLIC_LIMITS } from '../../../engine/server/http/authorize.ts';
import { choosePages } from '../../../engine/testing/choose-pages.ts';
import { launchChromium } from '../../../engine/testing/chromium.ts';
import { connectToTarget } from '../../../engine/testing/deployed-target.ts';
import { createThrottledClient } from '../../../engine/testing/throttled-client.ts';
import { smokeTest } from '../../../engine/testing/smoke.ts';
import { scratchFolder, useCity, useCopy, writeSchemas } from '../../support/city.ts';
import { LARGE_CYLINDERS, listPage } from '../../support/schemas.ts';
import { runSpecs } from '../../support/emitted-specs.ts';
import { builtInRegistry } from '../../support/registry.ts';

const HOSTILE = `</h3><img src=x onerror=alert(1)> '"\\ \${1} &amp;`;
const few = { entity: 'cylinder', where: { category: 1, volume: { gte: 100 } } };
const schemas = {
  'pages/GasCylinder/Large.json': LARGE_CYLINDERS,
  'pages/Test/Odd.json': listPage({
    title: HOSTILE,
    source: few,
    filters: { Barcode: { field: 'barcode', op: 'contains', title: HOSTILE } },
    columns: { barcode: { title: HOSTILE } },
  }),
  'pages/Test/Empty.json': listPage({ source: { entity: 'cylinder', where: { volume: 1 } } }),
  'pages/Test/Open.json': listPage({ source: few, public: '/Open' }),
  'pages/Test/Unanswered.json': listPage({ source: undefined, endpoint: { path: '/api/broken' } }),
  'regions/440900/pages/GasCylinder/Large.json': { filters: { Serial: { field: 'serialNumber' } } },
};
const broken = {
  method: 'GET',
  path: '/api/broken',
  access: 'signedIn',
  handle: ({ reply }) => (reply.status(502), `${HOSTILE}\0`),
};
const city = useCity({ schemas, plugin: { routes: [broken] }, publicLimits: PUBLIC_LIMITS });
const out = scratchFolder();

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Runs the command in this process, which saves starting one. */
async function run(words, options, setup = {}) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    const code = await smoke.run({
      setup: { registry: builtInRegistry(setup), ...setup },
      positionals: words,
      value: (name) => options[name],
      flag: (name) => !!options[name],
    });
    return { code, output: log.mock.calls.join('\n') };
  } finally {
    log.mockRestore();
  }
}

async function mockServer(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => (server.close(), server.closeAllConnections());
  onTestFinished(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

describe('choosing', () => {
  const pages = [{ id: 'A/One' }, { id: 'A/Off', isSwitchedOff: true }, { id: 'AB/Two' }];
  const chosen = (...names) => map(choosePages(pages, names), 'id');

  test('a group stands for its pages, each once, and one that is switched off must be named', () => {
    expect([chosen(), chosen('A'), chosen('AB/Two', 'AB', 'A/Off')]).toEqual([
      ['A/One', 'AB/Two'],
      ['A/One'],
      ['AB/Two', 'A/Off'],
    ]);
    expect(() => chosen('ab')).toThrow('Unknown group "ab". Did you mean "AB"?');
    expect(() => chosen('A/Ome')).toThrow('Unknown page "A/Ome". Did you mean "A/One"?');
  });

  const copy = useCopy();
  const folder = writeSchemas(scratchFolder(), schemas);
  test("a region's patch is tested, whatever the region of the database", async () => {
    const junit = join(out, 'region.xml');
    const options = { region: '440902', data: copy.data, junit, 'no-browser': true };
    expect(await run(['GasCylinder/Large'], options, { ...copy, schemas: folder })).toMatchObject({
      code: 0,
    });
    expect(readFileSync(junit, 'utf8')).toContain('name="filters by Serial"></testcase>');
  });
});

describe('a run against a deployed server', () => {
  const [junit, html] = [join(out, 'reports/junit.xml'), join(out, 'html')];
  const replies = [];
  let ran, before, after, lastEntry;

  /** A digest of every table, but for the time at which a session was last used and the rate limit's counts. */
  async function tables() {
    const names = map(
      await city.sql(
        "select schemaname || '.' || tablename as tablename from pg_tables where schemaname in ('public', 'qiping') and tablename <> 'call_count'",
      ),
      'tablename',
    );
    const digests = names.map(
      (name) => `(select sum(hashtext((to_jsonb(each) - 'use_time')::text)) from ${name} each) as "${name}"`,
    );
    return (await city.sql(`select ${digests.join(', ')}`))[0];
  }

  beforeAll(async () => {
    vi.stubEnv('QIPING_TOKEN', await city.token('admin'));
    [{ lastEntry }] = await city.sql('select max(id) as "lastEntry" from qiping.audit_log');
    before = await tables();
    const note = ({ request, response }) => replies.push(`${request.method} ${response.statusCode}`);
    subscribe('http.server.response.finish', note);
    ran = await run(['GasCylinder/Large', 'Test'], { url: `${city.origin}/Login`, junit, html });
    unsubscribe('http.server.response.finish', note);
    after = await tables();
  });

  test('only reads, and the server logs the exports and nothing else', async () => {
    expect(uniq(replies.map((reply) => reply.split(' ')[0]))).toEqual(['GET']);
    expect(replies).not.toContain('GET 429');
    expect(Object.keys(pickBy(after, (digest, name) => digest !== before[name]))).toEqual([
      'qiping.audit_log',
    ]);
    expect(await city.sql('select login, action from qiping.audit_log where id > $1', lastEntry)).toEqual([
      { login: 'admin', action: 'GasCylinder/Large/export' },
    ]);
  });

  test('says what it could not test, and why', () => {
    expect(ran.code).toBe(1);
    expect(ran.output).toContain('403 and of scope are skipped: other callers cannot be made up');
    expect(ran.output).toContain('GasCylinder/Large  12 passed, 0 failed, 2 skipped');
    expect(ran.output).toContain('Test/Open  5 passed, 0 failed, 0 skipped');
    expect(ran.output).toContain(
      'Test/Empty  1 passed, 0 failed, 2 skipped\n  skipped: has rows: the page has no rows',
    );
  });

  test('the JUnit report is well-formed and counts what the console counts', async () => {
    const read = await (
      await browser.newPage()
    ).evaluate(
      (text) => {
        const xml = new DOMParser().parseFromString(text, 'text/xml');
        const count = (selector) => xml.querySelectorAll(selector).length;
        const said = ['tests', 'failures', 'skipped'].map((name) =>
          Number(xml.documentElement.getAttribute(name)),
        );
        return { errors: count('parsererror'), said, found: ['testcase', 'failure', 'skipped'].map(count) };
      },
      readFileSync(junit, 'utf8'),
    );
    const [tests, failed, skipped] = read.found;
    expect(read).toMatchObject({ errors: 0, said: read.found });
    expect(ran.output.split('\n').at(-1)).toBe(
      `${tests - failed - skipped} passed, ${failed} failed, ${skipped} skipped`,
    );
  });

  test('the HTML report opens offline, failures first, with a picture of every page and titles as text', async () => {
    const tab = await browser.newPage({ offline: true });
    await tab.goto(pathToFileURL(join(html, 'index.html')).href);
    const ids = await tab.locator('article').evaluateAll((all) => all.map(({ id }) => id));
    expect(ids).toEqual(['Test/Unanswered', 'Test/Empty', 'GasCylinder/Large', 'Test/Odd', 'Test/Open']);
    expect(await tab.locator('h3').allTextContents()).toContain(`Test/Odd ${HOSTILE}`);
    await expect
      .poll(() => tab.locator('img').evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth > 0)))
      .toEqual(ids.map(() => true));
  });
});

describe('a deployed server', () => {
  test('a wrong address, token or region gets one message, and a stranger never gets the token', async () => {
    const token = await city.token('admin');
    const heard = [];
    const [other, moved, gone] = await Promise.all([
      mockServer(({ headers }, response) => (heard.push(headers.authorization), response.end('<html>'))),
      mockServer((_, response) => response.writeHead(301, { location: city.origin }).end()),
      mockServer(),
    ]);
    gone.close();
    for (const [options, message] of [
      [{ url: 'qiping.example', token }, '--url takes an address that starts with http://'],
      [{ url: gone.origin, token }, `No answer came from ${gone.origin}: connect ECONNREFUSED`],
      [{ url: other.origin, token }, `${other.origin} does not answer as a Qiping server`],
      [{ url: moved.origin, token }, `redirects to ${city.origin}`],
      [{ url: city.origin, token: '' }, '--url needs a token'],
      [{ url: city.origin, token: 'wrong' }, 'refuses the token'],
      [{ url: city.origin, token: 'Bearer 令牌' }, 'characters that no token has'],
      [{ url: city.origin, token, region: '440900' }, 'gets the pages of 110100. To test 440900'],
      [{ url: city.origin, token, demo: true }, 'takes neither --demo nor --data'],
    ])
      await expect(run([], options)).rejects.toThrow(message);
    expect(heard).toEqual([undefined]);
  });

  test('rows that change under a test do not fail it, but a wrong answer does', async () => {
    const target = await connectToTarget(city.origin, await city.token('admin'));
    const page = find(target.pages, { id: 'Test/Odd' });
    const filterResult = async (meddle) => {
      const fetch = async (url, token) =>
        target.fetch(url.includes('Barcode=') ? await meddle(url) : url, token);
      return find(await smokeTest({ ...target, fetch }, page), { name: 'filters by Barcode' });
    };
    expect(await filterResult((url) => url.replace('Barcode=', 'Barcode=x'))).toMatchObject({
      outcome: 'failed',
    });
    const [{ id }] = (await city.get('admin', '/api/data/Test/Odd')).list;
    const rename = (url) =>
      city.sql("update cylinder set barcode = 'RENAMED' where id = $1", id).then(() => url);
    expect(await filterResult(rename)).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringContaining('changed'),
    });
    const renameAndRefuse = (url) =>
      city
        .sql("update cylinder set barcode = 'AGAIN' where id = $1", id)
        .then(() => `${url}&CountPerPage=501`.replace('CountPerPage=500', ''));
    expect(await filterResult(renameAndRefuse)).toMatchObject({ outcome: 'failed' });
  });

  test("calls without a token stay within the public's allowance, and wait when they are told to", async () => {
    let isBusy = true;
    const { origin } = await mockServer((_, response) => {
      response.writeHead(isBusy ? 429 : 200, { 'retry-after': 1 }).end();
      isBusy = false;
    });
    vi.useFakeTimers({ toFake: ['Date'] });
    const { fetch } = createThrottledClient(origin);
    const waitFor = async (call) => {
      const start = performance.now();
      expect((await call()).status).toBe(200);
      return performance.now() - start;
    };
    expect(await waitFor(() => fetch('/'))).toBeGreaterThan(900);
    await Promise.all(times(98, () => fetch('/')));
    vi.setSystemTime(Date.now() + 59_500);
    expect(await waitFor(() => fetch('/'))).toBeGreaterThan(450);
  });

  test('a screen that tries to write is stopped in the browser', async () => {
    const methods = [];
    const { origin } = await mockServer(({ method }, response) => (methods.push(method), response.end('ok')));
    const tab = await browser.newPage();
    await createThrottledClient(origin).limitRequests(tab);
    await tab.goto(origin);
    await expect(tab.evaluate(() => fetch('/', { method: 'POST' }))).rejects.toThrow('Failed to fetch');
    expect(uniq(methods)).toEqual(['GET']);
  });
});

describe('--emit', () => {
  const emit = async (folder, more) =>
    run(['Test/Odd', 'Test/Empty'], {
      url: city.origin,
      token: await city.token('admin'),
      emit: folder,
      ...more,
    });

  test("writes specs that run, whatever a page's titles hold", async () => {
    const folder = join(out, 'specs');
    await emit(folder);
    expect(
      await runSpecs(folder, city.origin, await city.token('admin'), 'Odd', '--grep', 'filters by'),
    ).toEqual({
      [`Test/Odd filters by ${HOSTILE}`]: 'passed',
    });
  });

  test("keeps a tester's edits until it is told otherwise", async () => {
    const folder = join(out, 'edited');
    const [edited, untouched] = ['Odd', 'Empty'].map((name) => join(folder, `Test/${name}.spec.ts`));
    await emit(folder);
    const original = readFileSync(edited, 'utf8');
    appendFileSync(edited, '// mine\n');
    writeFileSync(untouched, readFileSync(untouched, 'utf8').replaceAll('\n', '\r\n'));
    expect((await emit(folder)).output).toContain(
      `Kept ${edited}, which has been edited. --force overwrites it.\nWrote 3 files`,
    );
    expect(readFileSync(edited, 'utf8')).toBe(`${original}// mine\n`);
    await emit(folder, { force: true });
    expect(readFileSync(edited, 'utf8')).toBe(original);
  });
});
