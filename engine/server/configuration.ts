import { sql } from 'kysely';
import { compact, isEqual, mapValues, sortBy } from 'lodash-es';
import { configure } from '../schema/configure/configure.ts';
import type { Edits, Host } from '../schema/configure/edits.ts';
import { type PageEdit, type Published, withPublished } from '../schema/configure/published.ts';
import type { Catalog, Entity } from '../schema/model.ts';
import { REGION_FIELD } from '../schema/region-code.ts';
import type { Schemas } from '../schema/link/schemas.ts';
import { selectRecords } from './records.ts';
import { DatabaseUnavailableError } from './errors.ts';
import type { Sql } from './database-types.ts';

export const EDIT_TABLES = {
  switches: 'qiping.feature_switch',
  columns: 'qiping.column_config',
  menu: 'qiping.menu_edit',
  parameters: 'qiping.parameter_value',
  roles: 'qiping.role_edit',
  hosts: 'qiping.host',
} satisfies Record<keyof Edits, string>;

/** Unlike the other edits, the designer's page edits are merged as a layer of the schemas. */
export const PAGE_EDITS = 'qiping.page_edit';

/** The revision number. A trigger on each configuration table increments it. */
export const REVISION = sql`(select number from qiping.revision)`;

/** Bounds the cache, which holds one catalog for each region that was requested. */
const MAX_CATALOGS = 500;

/**
 * Caches the administrators' edits and applies them to the schemas. Every request compares the revision number, so an
 * edit made through one server process takes effect in all of them at their next request.
 */
export class Configuration {
  revision = -1;
  /** The schema files, with the designer's published pages merged in. */
  published: Published;
  /** Aborted once another process has migrated the database, which this one must then stop using. */
  readonly outdated = new AbortController();
  private migrations?: number;
  private tables = new Map<string, unknown[]>();
  private readonly catalogs = new Map<string | undefined, Catalog>();

  constructor(
    schemas: Schemas,
    /** Plugins' tables that are cached too. */
    private readonly pluginTables: string[],
  ) {
    this.published = { schemas, skipped: [] };
  }

  /** Reloads the tables if the revision has risen. Passing `knownRevision` saves the query that reads it. */
  async refresh(db: Sql, knownRevision?: number): Promise<void> {
    this.outdated.signal.throwIfAborted();
    const revision =
      knownRevision ??
      (await sql<{ number: number }>`select ${REVISION} as number`.execute(db)).rows[0]?.number ??
      0;
    if (revision <= this.revision) return;
    await this.assertSameMigrations(db);
    const tables = new Map<string, unknown[]>();
    for (const table of [
      ...Object.values(EDIT_TABLES),
      PAGE_EDITS,
      ...compact([this.regionEntity?.table]),
      ...this.pluginTables,
    ]) {
      const pendingRecords = selectRecords(db, table);
      // A page can fall back to its default columns. Without any other table, permissions would be wrong.
      tables.set(
        table,
        await (table === EDIT_TABLES.columns ? emptyOnSqlError(pendingRecords) : pendingRecords),
      );
    }
    if (revision <= this.revision) return;
    const before = this.pageEdits;
    Object.assign(this, { revision, tables });
    if (isEqual(before, this.pageEdits)) this.catalogs.clear();
    else this.rebase(this.published.schemas);
  }

  private async assertSameMigrations(db: Sql): Promise<void> {
    const count = await countMigrations(db);
    this.migrations ??= count;
    if (count === this.migrations) return;
    const message =
      'Another process has migrated the database. Start this one again, with the same release and --schemas.';
    this.outdated.abort(new DatabaseUnavailableError('down', message));
    this.outdated.signal.throwIfAborted();
  }

  /** Replaces the schema files, and checks the published pages against the new ones. */
  rebase(schemas: Schemas): void {
    this.published = withPublished(schemas, this.pageEdits);
    this.catalogs.clear();
  }

  get pageEdits(): PageEdit[] {
    return sortBy(this.records<PageEdit>(PAGE_EDITS), 'divisionCode', 'page');
  }

  records<T>(table: string): T[] {
    return (this.tables.get(table) ?? []) as T[];
  }

  private get regionEntity(): Entity | undefined {
    const { entities, region } = this.published.schemas.catalog();
    return region.codes && entities.get(region.codes.entity);
  }

  /** The names of the regions that this installation serves, by code. */
  get regionNames(): Map<string, string> {
    const { table = '', label } = this.regionEntity ?? {};
    const rows = this.records<Record<string, string>>(table);
    return new Map(rows.map((row) => [String(row[REGION_FIELD]), String(row[label?.name ?? REGION_FIELD])]));
  }

  get edits(): Edits {
    return mapValues(EDIT_TABLES, (table) => this.records<never>(table));
  }

  catalog(region: string | undefined): Catalog {
    const catalog = this.catalogs.get(region) ?? this.catalogWith(region, {});
    if (this.catalogs.size >= MAX_CATALOGS) this.catalogs.clear();
    this.catalogs.set(region, catalog);
    return catalog;
  }

  /** The catalog as it would be with these edits in place of the stored ones. */
  catalogWith(region: string | undefined, edits: Partial<Edits>): Catalog {
    return configure(this.published.schemas.catalog(region), { ...this.edits, ...edits }, region);
  }

  findHost<T extends Host>(domain: string): T | undefined {
    return this.records<T>(EDIT_TABLES.hosts).find((host) => host.isValid && host.domain === domain);
  }

  regionOfDomain(domain: string): string | undefined {
    return this.findHost(domain)?.divisionCode ?? this.published.schemas.regionOfDomain(domain);
  }
}

/** For rows that only affect how a page looks. An SQL error is logged, and the page is served without them. */
export function emptyOnSqlError<T>(pendingRecords: Promise<T[]>): Promise<T[]> {
  return pendingRecords.catch((error: { code?: string }) => {
    // Only SQL errors have a five-character code. A lost connection or a timeout must still fail the request.
    if (error.code?.length !== 5) throw error;
    console.error(error);
    return [];
  });
}

async function countMigrations(db: Sql): Promise<number | undefined> {
  const count = sql<{
    count: number;
  }>`select count(*) from qiping.migration`;
  return (await count.execute(db)).rows[0]?.count;
}
