import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CompiledQuery } from 'kysely';
import { find, noop } from 'lodash-es';
import { afterAll, beforeAll, inject } from 'vitest';
import { WEB_ROOT } from '../../app/assemble.ts';
import { withRuntime } from '../../app/commands/command.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { watchSchemas } from '../../app/watch.ts';
import { withParams } from '../../engine/schema/url.ts';
import { createServer } from '../../engine/server/http/server.ts';
import { findAccountByLogin } from '../../plugins/login/server/accounts.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { distributeIfCitus } from './citus.ts';
import { openTestRuntime } from './open-runtime.ts';
import { createDatabase } from './scratch-database.ts';
import { BUILT_IN_PLUGINS } from './registry.ts';
import { createRegistry } from '../../engine/server/plugin-registry.ts';

export const LIST = '/api/samr/Cylinder/list';
export const PUBLIC_LIST = '/api/samr/PublicQuery/PublicQueryList';

export const sample = (name) => readFileSync(join('tests/samples', name));

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'qiping-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeSchemas(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [place, json] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, place)), { recursive: true });
    writeFileSync(join(folder, place), typeof json === 'string' ? json : JSON.stringify(json));
  }
  return folder;
}

/** A copy of the template city, as the data folder and database address that a command takes. With `fill`, that fills an empty one instead. */
export function useCopy(fill = undefined) {
  const copy = { data: join(scratchFolder(), 'data'), databaseUrl: undefined };
  beforeAll(async () => {
    const template = inject('template');
    if (fill) mkdirSync(copy.data);
    else cpSync(template.data, copy.data, { recursive: true });
    const database = await createDatabase(fill ? undefined : template.database);
    copy.databaseUrl = database?.url;
    copy.drop = database?.drop;
    await fill?.(copy);
  });
  afterAll(() => copy.drop?.());
  return copy;
}

/** A `fill` for a test that needs the demo's accounts, and hardly any rows. */
export const smallDemo = (copy) =>
  withRuntime(copy, (runtime) => fillDemo(runtime, { cylinders: 12, fillings: 12 }));

/** A running server on this file's own copy of the demo city, with `schemas` as its --schemas folder. On Citus it is distributed, unless it `staysWhole`. */
export function useCity({
  schemas = {},
  folder = writeSchemas(scratchFolder(), schemas),
  project = undefined,
  plugin = {},
  parts = async () => createRegistry([...BUILT_IN_PLUGINS, { name: 'test', ...plugin }]),
  fill = undefined,
  upstream = undefined,
  isWatched = false,
  staysWhole = false,
  publicLimits = { calls: 1e6, exports: 1e6 },
} = {}) {
  const copy = useCopy(fill);
  const tokens = new Map();
  let server;

  const city = {
    runtime: undefined,
    origin: '',
    folder,
    async sql(text, ...parameters) {
      return (await city.runtime.database.sql.executeQuery(CompiledQuery.raw(text, parameters))).rows;
    },
    async token(login) {
      if (!tokens.has(login)) {
        const { id } = await findAccountByLogin(city.runtime, login);
        tokens.set(login, await openSession(city.runtime.database.sql, id, 'browser'));
      }
      return tokens.get(login);
    },
    /** Calls as that account, or as the public for `null`. The body is JSON where the answer is, and bytes otherwise. */
    async call(login, url, { json, headers, ...init } = {}) {
      const response = await fetch(city.origin + url, {
        ...(json !== undefined && { method: 'POST', body: JSON.stringify(json) }),
        ...init,
        headers: {
          ...(login && { authorization: `Bearer ${await city.token(login)}` }),
          ...(json !== undefined && { 'content-type': 'application/json' }),
          ...headers,
        },
      });
      const isJson = response.headers.get('content-type')?.includes('json');
      const body = isJson ? await response.json() : Buffer.from(await response.arrayBuffer());
      return { status: response.status, headers: response.headers, body };
    },
    /** The body of a read that must succeed. */
    async get(login, url, params = {}) {
      const { status, body } = await city.call(login, withParams(url, params));
      if (status !== 200) throw new Error(`${url} answered ${status}: ${JSON.stringify(body)}`);
      return body;
    },
    /** The body of a write that must succeed. */
    async post(login, url, json) {
      const { status, body } = await city.call(login, url, { json });
      if (status !== 200) throw new Error(`${url} answered ${status}: ${JSON.stringify(body)}`);
      return body;
    },

    /** The first row of a page that has these values. */
    async row(login, page, values, params = {}) {
      const { url } = await city.get(login, `/api/pages/${page}`);
      return find((await city.get(login, url, { CountPerPage: 500, ...params })).list, values);
    },

    /** Runs a page's action as the browser does, whether or not it is granted. */
    act(login, page, name, json) {
      const { actions, rowActions } = city.runtime.schemas.catalog().pages.get(page);
      const { path, params, method } = find([...actions, ...rowActions], { name });
      return city.call(login, withParams(path, { ...params, Page: page }), { json, method });
    },

    upload(login, content, params = {}, name = 'ledger.csv') {
      const body = new FormData();
      body.set('file', new Blob([content]), name);
      return city.call(login, withParams('/api/import/cylinder', params), { method: 'POST', body });
    },
    async idOf(table, column, value) {
      return (await city.sql(`select id from ${table} where ${column} = $1`, value))[0].id;
    },
  };

  beforeAll(async () => {
    if (!staysWhole) await distributeIfCitus({ ...copy, schemas: folder, upstream }, parts);
    city.runtime = await openTestRuntime({
      ...copy,
      project,
      schemas: folder,
      upstream,
      registry: await parts(),
    });
    server = await createServer(city.runtime, { webRoot: WEB_ROOT, publicLimits });
    if (isWatched) await watchSchemas(city.runtime, server, noop);
    city.origin = await server.listen({ port: 0, host: '127.0.0.1' });
  });
  afterAll(async () => {
    await server?.close();
    await city.runtime?.close();
  });
  return city;
}
