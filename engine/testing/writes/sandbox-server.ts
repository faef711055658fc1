/** A private server that accepts requests as any caller, and can roll back any write. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { sql } from 'kysely';
import type { Caller } from '../../schema/caller.ts';
import type { Row, Values } from '../../schema/json.ts';
import type { Sort } from '../../schema/model.ts';
import type { ErrorReply, WriteReply } from '../../schema/view/views.ts';
import { queryRows } from '../../server/database/database.ts';
import { createServer } from '../../server/http/server.ts';
import { createContext, type Runtime } from '../../server/runtime.ts';
import { type Query, selectSql } from '../../server/query/query.ts';
import { formatRows } from '../../server/query/read.ts';
import { openSandbox } from './sandbox.ts';

/** The language of the reports. Rows are read in it too, so that they can be compared with the forms. */
const LANGUAGE = 'en';

export interface JsonResponse<T = WriteReply> {
  status: number;
  body: T & Partial<ErrorReply>;
}

export class SandboxServer {
  private constructor(
    readonly runtime: Runtime,
    /** The callers who have accounts. */
    readonly users: Caller[],
    private readonly fastify: FastifyInstance,
    private readonly tokens: Map<string, Caller>,
  ) {}

  static async open(real: Runtime, webRoot: string, users: Caller[]): Promise<SandboxServer> {
    const tokens = new Map<string, Caller>();
    const authenticators = [(token: string) => Promise.resolve(tokens.get(token))];
    const database = await openSandbox(real.database);
    const runtime = { ...real, database, registry: { ...real.registry, authenticators } };
    const server = await createServer(runtime, { webRoot });
    await server.listen({ port: 0, host: '127.0.0.1' });
    return new SandboxServer(runtime, users, server, tokens);
  }

  async close(): Promise<void> {
    await this.fastify.close();
    await this.runtime.database.close();
  }

  async call<T>(
    caller: Caller,
    method: string,
    url: string,
    sent?: Values | FormData,
  ): Promise<JsonResponse<T>> {
    const token = randomUUID();
    // A revision that was read with the account would hide the changes made since.
    this.tokens.set(token, { ...caller, revision: undefined });
    const isJson = sent !== undefined && !(sent instanceof FormData);
    const response = await fetch(this.fastify.listeningOrigin + url, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        'accept-language': LANGUAGE,
        ...(isJson && { 'content-type': 'application/json' }),
      },
      body: isJson ? JSON.stringify(sent) : sent,
    });
    const body = (await response.json()) as JsonResponse<T>['body'];
    assert.ok(response.status < 500, `${url} answered ${response.status}: ${body.Message}`);
    return { status: response.status, body };
  }

  /** Makes a request that must succeed. */
  async expectOk<T>(caller: Caller, url: string, upload?: FormData): Promise<T> {
    const { status, body } = await this.call<T>(caller, upload ? 'POST' : 'GET', url, upload);
    assert.equal(status, 200, `${url} answered ${caller.login} ${status}: ${body.Message}`);
    return body;
  }

  /** Rows in the caller's scope, unmasked and decrypted. No page shows every field, so they come from the database. */
  async rows(caller: Caller, wanted: Query, limit: number, order: Sort['order'] = 'desc'): Promise<Row[]> {
    const { configuration, database } = this.runtime;
    if (wanted.entity.store) await configuration.refresh(database.sql);
    const context = createContext(this.runtime, caller, LANGUAGE);
    const query: Query = { ...wanted, unmasked: true, sort: { field: wanted.entity.id, order } };
    const rows = await queryRows<Row>(database.sql, sql`${selectSql(query, context)} limit ${limit}`);
    for (const [key, { encrypted }] of Object.entries(query.select))
      for (const row of encrypted ? rows : [])
        row[key] = this.runtime.keyring.decrypt(row[key] as string | null) ?? row[key];
    return formatRows(rows, query, 0, context);
  }

  /** Runs the work and rolls back what it wrote, unless `isKept` accepts its result. */
  async withRollback<T>(work: () => Promise<T>, isKept: (outcome: T) => boolean = () => false): Promise<T> {
    const { configuration, database } = this.runtime;
    const { revision } = configuration;
    await sql`savepoint trial`.execute(database.sql);
    let keeps = false;
    try {
      const outcome = await work();
      keeps = isKept(outcome);
      return outcome;
    } finally {
      if (!keeps) await sql`rollback to savepoint trial`.execute(database.sql);
      await sql`release savepoint trial`.execute(database.sql);
      // The configuration in memory expects its revision never to fall.
      if (!keeps && configuration.revision !== revision) {
        configuration.revision = -1;
        await configuration.refresh(database.sql);
      }
    }
  }
}
